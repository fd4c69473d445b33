# Any scheduler. This submit command is for Grid Engine: docs/cluster.md has others.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -terse -cwd -V -pe smp {threads}
  -l h_vmem={resources.mem_mb}M -l h_rt=$(({resources.runtime} * 60))
jobs: 200
local-cores: 2
retries: 2
latency-wait: 60
# A node's message reaches the user only through its log.
show-failed-logs: true
