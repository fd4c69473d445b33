"""The config, the sheet, the plan of jobs and the first tables.

A run goes through these in turn. `launch` starts Snakemake, whose Snakefile calls `entry`. That
reads the `config` and the `sheet` into a `survey`, from which `core_steps` and the stages make a
`plan`, stored in the `work` folder. Each rule then starts `runner`, which hands a `job` to its
function: here, those of `preparing`, `scoring` and `assemble`. `results` reads what they wrote.
"""
