"""Ranking, the analyses, `show` and `query`, on simulated values for the paper's 4,972 motifs.

`python -m benchmarks.selection 10` ranks ten times the paper's values instead, in a few minutes.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.folders import simulated
from benchmarks.timing import row, time_command, time_process

PRELUDE = """
import sys
import polars as pl
from motifarena.results.folder import Results
results = Results(sys.argv[1])
"""
RANK = (
    "from motifarena.selection.stage import write_ranking; write_ranking(results, results.folder)"
)
ANALYSE = """
from motifarena.selection.stage import write_analyses
from motifarena.study.stages.selection import SelectionSettings
write_analyses(results, results.folder, SelectionSettings())
"""
EMBED = """
from motifarena.selection.stage import write_embedding
write_embedding(results, results.folder)
"""
GENES = 'genes = results.table("experiments").select("experiment", gene="genes").explode("gene")\n'
RANK_MOTIFS = GENES + "from motifarena import rank_motifs; rank_motifs(results.pairs(), genes)"
# The least that a user would write: one of the four rankings, with no care for ties or nulls.
PLAIN_POLARS = (
    GENES
    + """
ranks = pl.col("value").rank(descending=True).over("experiment")
pairs = results.pairs().filter(pl.col("metric") != "auc_top50").with_columns(rank=ranks)
groups = pairs.join(genes.lazy(), on="experiment").group_by("gene", "assay", "collection", "motif")
groups.agg(pl.col("rank").log().mean().exp()).collect()
"""
)


def describe(cost):
    return f"{cost.wall:.2f} s, {cost.cpu:.2f} CPU-s, {cost.megabytes:,.0f} MB"


def time_code(code, results):
    return describe(time_process(sys.executable, "-c", PRELUDE + code, results.folder))


def size_of(results):
    return f"{results.pairs().select('value').count().collect().item() / 1e6:.1f} M values"


def time_study(results):
    size, floor = size_of(results), f"starting Python with Polars: {time_code('', results)}"
    plain = f"one of the four rankings in plain Polars: {time_code(PLAIN_POLARS, results)}"
    row(f"Ranks and best motifs, written, {size}", time_code(RANK, results), plain)
    row(f"`rank_motifs`, {size}", time_code(RANK_MOTIFS, results), plain)
    row(f"All analyses but the t-SNE, {size}", time_code(ANALYSE, results), floor)
    experiment = results.table("best_per_experiment").row(0, named=True)
    mean_values = "SELECT motif, AVG(value) FROM pairs GROUP BY motif"
    commands = {
        "`show` a gene": ("show", experiment["genes"][0]),
        "`show` a motif": ("show", experiment["motif"]),
        "`show` an experiment": ("show", experiment["experiment"]),
        "`query` for each motif's mean over all pairs": ("query", mean_values),
    }
    for job, command in commands.items():
        row(f"{job}, {size}", describe(time_command(*command, "-r", results.folder)), floor)


def main(scale=None):
    with tempfile.TemporaryDirectory() as scratch:
        if scale:
            results = simulated(scratch, scale)
            size = size_of(results)
            row(f"Ranks and best motifs, written, {size}", time_code(RANK, results))
            row(f"All analyses but the t-SNE, {size}", time_code(ANALYSE, results))
            return
        time_study(simulated(Path(scratch, "small"), 0.01))
        paper = simulated(Path(scratch, "paper"))
        time_study(paper)
        row("Three t-SNE maps of 4,972 motifs", time_code(EMBED, paper))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
