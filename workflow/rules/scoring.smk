# Batches of experiments are prepared, scored in tiles of one collection each, and gathered.

from motifarena.assays.registry import ASSAYS

MOTIFS, SHARDS = f"{tiles.motifs.path}.parquet", shards_of(tiles)
TABLES = stored(*first_tables(tiles))


rule prepare:
    input:
        settings_and_files(WORK / "prepared/{assay}/{batch}.settings.json"),
    output:
        directory(WORK / "prepared/{assay}/{batch}"),
    log:
        LOGS / "prepared/{assay}/{batch}.log",
    benchmark:
        BENCHMARKS / "prepared/{assay}/{batch}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2500),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step prepare --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"


rule find_best_sites:
    input:
        settings_and_files(WORK / "best_sites/{collection}-{digest}.settings.json"),
        collection=WORK / "collections/{collection}.parquet",
    output:
        directory(WORK / "best_sites/{collection}-{digest}"),
    log:
        LOGS / "best_sites/{collection}-{digest}.log",
    benchmark:
        BENCHMARKS / "best_sites/{collection}-{digest}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step find-best-sites --settings {input.settings:q}"
        " --output {output:q} --threads {threads} 2> {log:q}"


rule score:
    input:
        sites=lambda wildcards: planned_job(
            "shards/{assay}/{batch}/{collection}-{digest}", wildcards
        ).sites,
        collection=WORK / "collections/{collection}.parquet",
        batch=WORK / "prepared/{assay}/{batch}",
        settings=WORK / "shards/{assay}/{batch}/{collection}-{digest}.settings.json",
    output:
        WORK / "shards/{assay}/{batch}/{collection}-{digest}.parquet",
    log:
        LOGS / "shards/{assay}/{batch}/{collection}-{digest}.log",
    benchmark:
        BENCHMARKS / "shards/{assay}/{batch}/{collection}-{digest}.tsv"
    conda:
        ENVIRONMENT
    # Threads help only where there are too few tiles to fill a machine.
    threads: 4 if len(SHARDS) < 50 else 1
    resources:
        mem_mb=lambda wildcards, attempt: growing(ASSAYS[wildcards.assay].score_mb)(
            wildcards, attempt
        ),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step score {input.collection:q} {input.batch:q}"
        " --settings {input.settings:q} --output {output:q} --threads {threads} 2> {log:q}"


rule write_tables:
    input:
        motifs=MOTIFS,
        shards=SHARDS,
        batches=[batch.prepared.path for batch in tiles.batches],
        annotations=files_of(tiles.tables),
        settings=tiles.tables.settings_file,
    output:
        results(*first_tables(tiles)),
    log:
        LOGS / "tables.log",
    benchmark:
        BENCHMARKS / "tables.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step tables {input.motifs:q} --settings {input.settings:q}"
        " 2> {log:q}"
