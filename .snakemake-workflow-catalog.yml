usage:
  mandatory-flags:
    desc: Install motifarena beside Snakemake first. With conda, the jobs' environment links to it.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: false
