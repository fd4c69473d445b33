"""What the results say about one gene, motif or experiment."""

from difflib import get_close_matches
from typing import NamedTuple

import polars as pl

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.results.differences import describe_equals
from motifarena.results.folder import Results
from motifarena.results.gains import describe_gains, mean_gains
from motifarena.results.summary import answers, describe_motif, headlines, other_winner

SUGGESTIONS = 5
GENES_PER_ASSAY = 10


class Answer(NamedTuple):
    """A few sentences, then tables by their titles. The first table is the main one."""

    lines: list[str]
    tables: dict[str, pl.DataFrame]


def look_up(name: str, results: StrPath = "results") -> list[Answer]:
    """An answer for each gene, motif (`ID` or `collection:ID`) and experiment of that name.

    Case is ignored. An unknown name is an `InputError` that suggests near ones.
    """
    study, wanted = Results(results), name.strip().lower()
    genes = study.table("genes")["gene"]
    experiments = study.table("experiments")["experiment"]
    motifs = (study.held_out or study).scan("motifs").select("collection", "motif").collect()
    spellings = pl.col("motif"), pl.format("{}:{}", "collection", "motif")
    named = motifs.filter(
        pl.any_horizontal(text.str.to_lowercase() == wanted for text in spellings)
    )
    found = [
        *(_gene(study, gene) for gene in genes if gene.lower() == wanted),
        *(_motif(study, *key) for key in named.rows()),
        *(_experiment(study, each) for each in experiments if each.lower() == wanted),
    ]
    if not found:
        near = _near_names(wanted, [*genes, *motifs["motif"], *experiments])
        advice = f": did you mean {', '.join(near)}?" if near else ""
        raise InputError(f"no gene, motif or experiment is named {name!r}{advice}", results)
    return found


def _near_names(wanted: str, names: list[str]) -> list[str]:
    spellings = {name.lower(): name for name in reversed(names)}
    similar = get_close_matches(wanted, spellings, SUGGESTIONS, cutoff=0.7)
    similar.sort(key=lambda key: key[0] != wanted[0])  # The first letter is seldom the wrong one.
    containing = sorted(
        (key for key in spellings if wanted in key), key=lambda key: (len(key), key)
    )
    return [spellings[key] for key in dict.fromkeys(similar + containing)][:SUGGESTIONS]


def _rows(study: Results, table: str, **keys: str) -> pl.DataFrame:
    return study.scan(table).filter(**keys).collect()


def _gene(study: Results, gene: str) -> Answer:
    family = _rows(study, "genes", gene=gene)["family"][0]
    lines = [f"Gene {gene}" + (f", of the family {family}" if family else "")]
    has_gene = pl.col("genes").list.contains(pl.lit(gene))
    experiments = study.table("experiment_quality").filter(has_gene)
    winners = _rows(study, "best_per_gene", gene=gene)
    tables = {}
    if winners.is_empty():
        lines.append("It has no scored experiment, so no best motif.")
        own = study.scan("motifs").filter(has_gene).select("collection", "motif", "length")
        tables["Its motifs"] = own.collect()
    else:
        overall = headlines(winners.lazy()).row(0, named=True)
        top = _rows(study, "top_motifs", gene=gene, assay="all", subset=overall["subset"])
        lines += _recommendation(study, gene)
        lines.append(describe_equals(top))
        tables["Top motifs over all assays"] = top.head(10).select(
            "collection", "motif", "motif_genes", "relation", "rank_score", "as_good"
        )
        tables["Best in each assay"] = (
            winners.filter(pl.col("assay") != "all")
            .unique("assay", keep="last", maintain_order=True)
            .select(
                "assay", "subset", "n_experiments", "motif", "motif_genes", "metric", "value", "se"
            )
        )
    if len(gains := study.model_gains().filter(gene=gene)):
        lines.append(describe_gains(gains))
    tables["Experiments, and the best-ranked motif of each"] = experiments.select(
        "experiment", "assay", "verdict", "motif", "motif_genes", "value"
    )
    return Answer(lines, tables)


def _recommendation(study: Results, gene: str) -> list[str]:
    answer = answers(study).filter(gene=gene).row(0, named=True)
    lead = "Recommended: no motif"
    if answer["grade"]:
        lead = f"Recommended: {describe_motif(answer)}, grade {answer['grade']}"
    elif answer["motif"]:
        lead = f"Best motif: {describe_motif(answer)}"
    lines = [lead, answer["reason"]]
    if winner := other_winner(answer):
        lines.append(f"By rank alone, as in Ambrosini et al.: {winner}")
    for row in _rows(study, "library", gene=gene).to_dicts():
        if (row["collection"], row["motif"]) != (answer["collection"], answer["motif"]):
            lines.append(f"In library.meme, by the study’s library_rule: {describe_motif(row)}")
    return lines


def _motif(study: Results, collection: str, motif: str) -> Answer:
    key = {"collection": collection, "motif": motif}
    is_trained = _rows(study, "motifs", **key).is_empty()
    row = _rows((is_trained and study.held_out) or study, "motifs", **key).row(0, named=True)
    owner = ", ".join(filter(None, ["::".join(row["genes"]), row["family"]])) or "no known gene"
    if row["kind"] != "pwm" or is_trained:
        gains = mean_gains(study.model_gains().filter(**key), "gene").drop(*key, "kind")
        return Answer(
            [f"Model {motif} of {collection} ({row['kind']}): {owner}"],
            {"Against the library": gains},
        )
    served = ", ".join(_rows(study, "library", **key)["gene"])
    lines = [
        f"Motif {motif} of {collection}: {owner}",
        f"{row['length']} positions, {row['information_content']:.1f} bits, "
        f"{row['gc_content']:.0%} GC",
        f"In library.meme for {served}" if served else "Not in library.meme",
    ]
    from motifarena.assays.registry import scale_of  # slow to import, and only motifs need it

    genes = _rows(study, "motif_performance", **key).filter(
        (pl.col("position") <= GENES_PER_ASSAY) | (pl.col("relation") == "same gene") | "is_best"
    )
    chances = {metric: scale_of(metric).chance for metric in genes["metric"].unique()}
    genes = genes.filter(pl.col("value") > pl.col("metric").replace_strict(chances, default=0))
    columns = "assay", "gene", "relation", "is_best", "experiment", "value", "rank"
    return Answer(lines, {"Genes that it predicts best": genes.select(columns)})


def _experiment(study: Results, experiment: str) -> Answer:
    row = _rows(study, "experiment_quality", experiment=experiment).row(0, named=True)
    lines = [
        f"Experiment {experiment}: {row['assay']} of {', '.join(row['genes']) or 'no known gene'}",
        f"Verdict: {row['verdict']}. {row['note'] or ''}".rstrip(),
    ]
    top = _rows(study, "experiment_top_motifs", experiment=experiment)
    columns = "collection", "motif", "motif_genes", "relation", "metric", "value", "se"
    tables = {"Top motifs": top.select(columns)}
    if study.has("partners"):
        partners = _rows(study, "partners", experiment=experiment)
        tables["Partners"] = partners.drop("experiment", "position")
    return Answer(lines, tables)
