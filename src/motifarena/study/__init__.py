"""The config, the sheet, the batches and the first tables.

A run goes through these in turn. `launch` starts Snakemake, whose Snakefile calls `entry`. That
reads the `config` and the `sheet` into a `survey`, from which `plan` and `tiles` write a settings
file for each `job`. A rule's command hands one, through `running`, to a function of `preparing`,
`scoring`, `assemble` or a stage.
"""
