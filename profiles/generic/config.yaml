# Any scheduler. These commands are for Grid Engine: docs/cluster.md has others.
__use_yte__: true
__definitions__:
  - from motifarena.study.schedulers import submits_to_grid_engine

executor: cluster-generic
jobs: 200
local-cores: 2
retries: 2
latency-wait: 60
# A node's message reaches the user only through its log.
show-failed-logs: true

?if submits_to_grid_engine():
  # Memory is asked for by the slot. h_vmem would limit address space, of which a job maps
  # several times what it uses.
  cluster-generic-submit-cmd: >-
    mkdir -p .grid-engine &&
    qsub -terse -cwd -V -S /bin/sh -j y -o .grid-engine -pe smp {threads}
    -l mem_free=$((({resources.mem_mb} + {threads} - 1) / {threads}))M
    -l h_rt=$(({resources.runtime} * 60))
  cluster-generic-status-cmd: grid-engine-status
  cluster-generic-cancel-cmd: qdel
  jobscript: grid-engine-job
