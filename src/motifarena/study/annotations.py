"""Which genes a motif stands for, which family a gene is in, and its other names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.delimited import Row, read_delimited
from motifarena.io.files import StrPath
from motifarena.io.motifs.names import named_genes, split_genes, without_repeat
from motifarena.models.motif import Motif
from motifarena.study.symbols import dates_among

# The last three are the columns of CIS-BP's TF_Information.txt.
_SYNONYMS = {
    "genes": "gene",
    "aliases": "alias",
    "Motif_ID": "motif",
    "TF_Name": "gene",
    "Family_Name": "family",
}
_NONE = {"family": {"NA", ".", "Unknown", "UNKNOWN"}, "collection": {"NA"}}
_NO_MOTIF = "."


@dataclass
class Annotations:
    """Genes are in upper case, with aliases resolved."""

    aliases: dict[str, str] = field(default_factory=dict)
    motif_genes: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """By collection and motif; an empty collection stands for any."""
    families: dict[str, str] = field(default_factory=dict)

    def resolve(self, genes: Iterable[str]) -> list[str]:
        """The symbols that results use for `genes`, each once."""
        upper = list(map(str.upper, genes))
        return list(dict.fromkeys(map(self.aliases.get, upper, upper)))

    def genes_of(self, motif: Motif) -> list[str]:
        """From the table of motifs' genes, or else the motif's own name."""
        original = without_repeat(motif.id)
        for identifier in (motif.id, original):
            for collection in (motif.collection.lower(), ""):
                if (collection, identifier) in self.motif_genes:
                    return self.motif_genes[collection, identifier]
        return self.resolve(named_genes(motif.name, original))

    def gene_families(self, motifs: Iterable[Motif]) -> dict[str, str]:
        """The table of families; without one, the commonest family of each gene's own motifs.

        The two are not mixed, since sources name one family differently.
        """
        if self.families:
            return self.families
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for motif in motifs:
            if motif.family and len(genes := self.genes_of(motif)) == 1:
                votes[genes[0]][motif.family] += 1
        return {gene: max(sorted(counts), key=counts.__getitem__) for gene, counts in votes.items()}

    def family_of(self, motif: Motif, gene_families: Mapping[str, str]) -> str:
        """The family of the motif's genes, with `::` between several, or else its source's."""
        found = (gene_families[gene] for gene in self.genes_of(motif) if gene in gene_families)
        return "::".join(dict.fromkeys(found)) or motif.family


def read_annotations(
    motif_genes: sources.Source | None = None,
    families: sources.Source | None = None,
    gene_aliases: sources.Source | None = None,
    *,
    problems: list[InputError] | None = None,
) -> Annotations:
    """Read the config's three optional tables. Problems are added to `problems`, or else raised."""
    annotations = Annotations()
    found: list[InputError] = []
    # Aliases come first, since they apply to the other two.
    for source, add in (
        (gene_aliases, _add_aliases),
        (motif_genes, _add_motif_genes),
        (families, _add_families),
    ):
        try:
            for path in sources.expand(source or []):
                add(annotations, path, found)
        except InputError as error:
            found.append(error)
    if problems is not None:
        problems += found
    elif found:
        raise found[0]
    return annotations


def _read_table(
    path: StrPath, required: Sequence[str], problems: list[InputError], optional: Sequence[str] = ()
) -> list[Row]:
    """The rows in which no gene has become a date."""
    rows = read_delimited(path, required, optional, synonyms=_SYNONYMS, problems=problems)
    faults: dict[int, str] = {}
    for column in (column for column in required if column in {"gene", "alias"}):
        causes = dates_among([cells[column] for _, cells in rows])
        found = (row for row in rows if row.cells[column] in causes) if causes else ()
        faults = {line: f"{column} {causes[cells[column]]}" for line, cells in found} | faults
    problems += [InputError(cause, path, line) for line, cause in sorted(faults.items())]
    for name in _NONE.keys() & {*required, *optional}:
        for _, cells in rows:
            if cells[name] in _NONE[name]:
                cells[name] = ""
    return [row for row in rows if row.line not in faults] if faults else rows


def _add_aliases(annotations: Annotations, path: StrPath, problems: list[InputError]) -> None:
    aliases = annotations.aliases
    for line, cells in _read_table(path, ("alias", "gene"), problems):
        genes = split_genes(cells["gene"])
        if len(genes) != 1:
            problems.append(InputError("an alias must stand for one gene", path, line))
            continue
        gene = _follow(genes[0], aliases)
        for alias in split_genes(cells["alias"]):
            if alias in aliases and (other := _follow(alias, aliases)) != gene:
                cause = f"{alias} cannot stand for {gene}: it already stands for {other}"
                problems.append(InputError(cause, path, line))
            elif alias != gene:
                aliases[alias] = gene
    aliases.update({alias: _follow(alias, aliases) for alias in aliases})


def _follow(symbol: str, aliases: Mapping[str, str]) -> str:
    while symbol in aliases:
        symbol = aliases[symbol]
    return symbol


def _add_motif_genes(annotations: Annotations, path: StrPath, problems: list[InputError]) -> None:
    for line, cells in _read_table(path, ("motif", "gene"), problems, ("collection",)):
        if not cells["motif"]:
            problems.append(InputError("the motif is empty", path, line))
        elif cells["gene"] and cells["motif"] != _NO_MOTIF:
            key = cells["collection"].lower(), cells["motif"]
            genes = annotations.motif_genes.get(key, []) + split_genes(cells["gene"])
            annotations.motif_genes[key] = annotations.resolve(genes)


def _add_families(annotations: Annotations, path: StrPath, problems: list[InputError]) -> None:
    spellings: dict[str, str] = {}
    for line, cells in _read_table(path, ("gene", "family"), problems):
        if not cells["family"]:
            continue
        family = spellings.setdefault(cells["family"].lower(), cells["family"])
        for gene in annotations.resolve(split_genes(cells["gene"])):
            other = annotations.families.setdefault(gene, family)
            # CIS-BP has a row for each locus, and some loci share a symbol: the first stands.
            if other != family and "TF_ID" not in cells:
                cause = f"{gene} is given two families, {other!r} and {family!r}"
                problems.append(InputError(cause, path, line))
