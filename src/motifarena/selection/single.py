"""The verdict on one experiment, outside any study."""

from collections.abc import Sequence

from motifarena.assays.evaluate import PreparedExperiment
from motifarena.io.motifs.names import split_genes
from motifarena.metrics.measured import Measures
from motifarena.models.contestants import Contestant
from motifarena.models.motif import Motif
from motifarena.results.binding import Binding
from motifarena.results.known_motifs import KnownMotifs
from motifarena.study.annotations import Annotations


def verdict_in_words(
    prepared: PreparedExperiment,
    models: Sequence[Motif | Contestant],
    measures: Measures,
    target: str,
    annotations: Annotations,
) -> str:
    """`measures` are of the matrices. With no `target`, a gene that they all share is taken."""
    motifs = [model for model in models if isinstance(model, Motif)]
    labels = [annotations.genes_of(motif) for motif in motifs]
    shared = labels[0] if all(genes == labels[0] for genes in labels) else []
    genes = annotations.resolve(split_genes(target)) or shared
    known = KnownMotifs(motifs, labels, annotations.gene_families(motifs))
    binding = Binding(prepared.assay, prepared.settings.all_metrics[0], measures, known)
    finding = binding.finding(genes)
    heading = f"Verdict for {'::'.join(genes)}" if genes else "Verdict"
    lines = [f"{heading}: {finding.verdict}. {binding.explain(finding, genes)}"]
    leaders = (int(group[0]) for group in binding.partners(finding, genes))
    if others := [known.label(column) for column in leaders if column != finding.column]:
        lines.append(f"Also bound: {', '.join(others)}.")
    if not genes and finding.column is not None:
        lines.append("Name the experiment’s target with --gene.")
    return "\n".join(lines)
