# All that motifarena needs. docs/cluster.md says how to install the package into it.
name: motifarena
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.14  # For later ones, pybigtools has no wheel.
  - backports.zstd >=1
  - c-compiler
  - cython >=3.1
  - h5py >=3.11
  - numpy >=2.4.5
  - openpyxl >=3.1
  - pip
  - plotly >=7
  - psutil >=5.9.4
  - pyarrow >=17
  - pydantic >=2.14
  - python-isal >=1.6
  - pyyaml >=6
  - requests >=2.30
  - rich >=13
  - scikit-learn >=1.6
  - scipy >=1.15
  - setuptools >=77
  - sqlglot >=26
  - threadpoolctl >=3.1
  - typer >=0.20
  - urllib3 >=2
  - xopen >=2.1
  # Those that conda-forge lacks, or may have only in an earlier major version.
  - pip:
      - cutadapt>=5
      - MACS3>=3.0.4
      - openTSNE>=1.0.2
      - polars>=2.0
      - py2bit>=0.3.3
      - pybigtools>=0.2.5
      - pybwa>=2.3
      - pyjaspar>=4,<5
      - pysam>=0.22
      - snakemake>=9.20,<10
      - snakemake-executor-plugin-cluster-generic>=1.0.9
      - snakemake-executor-plugin-slurm>=2.8
