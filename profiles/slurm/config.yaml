__use_yte__: true
__definitions__:
  - from motifarena.study.schedulers import set_up_slurm_polls

executor: slurm
jobs: 200
local-cores: 2
# A job that is cancelled or runs out of memory or time is sent again with twice as much.
retries: 2
latency-wait: 60
# A node's message reaches the user only through its log.
show-failed-logs: true
# With sacct, the plugin hangs on a cancelled job, or on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: ?set_up_slurm_polls()
