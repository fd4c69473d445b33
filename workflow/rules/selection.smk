# Ranks and best motifs, then the analyses. The t-SNE is slow, so it runs beside them.


rule rank_motifs:
    input:
        TABLES,
        settings=study.step("ranks").settings_file,
    output:
        results(*tables("ranks", "best_per_gene", "best_per_experiment")),
        results("best_per_gene.tsv", "best_per_experiment.tsv", "leaderboard.parquet"),
    log:
        LOGS / "ranks.log",
    benchmark:
        BENCHMARKS / "ranks.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step rank --settings {input.settings:q} 2> {log:q}"


# Paired tests need each sequence's score, so the leaders are scored a second time.
rule compare_leaders:
    input:
        TABLES,
        batches=[batch.prepared.path for batch in tiles.batches],
        settings=study.step("differences").settings_file,
    output:
        results("differences.parquet"),
    log:
        LOGS / "differences.log",
    benchmark:
        BENCHMARKS / "differences.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step compare-leaders --settings {input.settings:q}"
        " --threads {threads} 2> {log:q}"


rule analyse:
    input:
        TABLES,
        stored("differences.parquet"),
        settings=study.step(
            "analyses", study.sections("selection"), after=["tables", "differences"]
        ).settings_file,
    output:
        results("library.meme", "smallest_library.meme", "recommendations.tsv"),
        results(*tables("recommendations", "partners")),
        results(
            *tables("library", "smallest_library", "left_out", "experiment_quality")
        ),
        results(*tables("top_motifs", "experiment_top_motifs", "origins")),
        results(*tables("family_performance", "family_flows", "assay_agreement")),
        results(*tables("motif_performance", "motif_properties", "property_trends")),
    log:
        LOGS / "analyses.log",
    benchmark:
        BENCHMARKS / "analyses.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step analyse --settings {input.settings:q} 2> {log:q}"


rule embed_motifs:
    input:
        TABLES,
        settings=study.step("embedding", study.sections("seed")).settings_file,
    output:
        results("embedding.parquet"),
    log:
        LOGS / "embedding.log",
    benchmark:
        BENCHMARKS / "embedding.tsv"
    conda:
        ENVIRONMENT
    threads: 3
    resources:
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step embed --settings {input.settings:q}"
        " --threads {threads} 2> {log:q}"
