# Snakemake applies this profile by itself, on top of any other.

# The default scheduler is several times slower on thousands of jobs.
scheduler: greedy
# After a kill, the same command carries on. The workflow holds a lock of its own, which,
# unlike Snakemake's, ends with the process.
rerun-incomplete: true
nolock: true
# A job's message reaches the user only through its log.
show-failed-logs: true
