usage:
  mandatory-flags:
    desc: Install motifarena beside Snakemake first. Jobs run in that same environment.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: false
