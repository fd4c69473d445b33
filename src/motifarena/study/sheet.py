"""Reading the sheet of experiments."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from motifarena.assays.assay import Assay
from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS, assay_name
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.delimited import Row, read_delimited
from motifarena.io.files import StrPath
from motifarena.study.symbols import are_ids, read_genes
from motifarena.wording import first_few

REQUIRED = ("experiment", "assay", "gene", "path")
OPTIONAL = ("genome", "control", "flank5", "flank3", "select", "control_select")
_COLUMNS = {*REQUIRED, *OPTIONAL}
_SYNONYMS = {"genes": "gene", "paths": "path", "controls": "control"}
_assay_name = cache(assay_name)

Value = TypeVar("Value")


@dataclass
class Sheet:
    experiments: list[Experiment] = field(default_factory=list)
    """Those whose row has no problem."""
    lines: dict[str, int] = field(default_factory=dict)
    """The line of each experiment, by name."""
    urls: dict[Path, str] = field(default_factory=dict)
    """The URL of each path that is a download."""
    problems: list[InputError] = field(default_factory=list)


def read_sheet(path: StrPath, genomes: Collection[str] | None = None) -> list[Experiment]:
    """The experiments of a sheet, or its first problem as an error. Downloads nothing."""
    sheet = inspect_sheet(path, genomes)
    if sheet.problems:
        raise sheet.problems[0]
    return sheet.experiments


def inspect_sheet(
    path: StrPath, genomes: Collection[str] | None = None, *, missing_ok: bool = False
) -> Sheet:
    """Read a sheet and collect all its problems, in order of line. Downloads nothing.

    Given the names of the config's `genomes`, each row's genome is matched with them.
    """
    sheet = Sheet()
    # As synonyms, options match in any case, and columns such as `n_peaks` are no misspellings.
    options = {form: name for name in _row_options() for form in (name, name.removesuffix("s"))}
    options.pop("column")
    try:
        rows = read_delimited(
            path, REQUIRED, OPTIONAL, synonyms=_SYNONYMS | options, problems=sheet.problems
        )
    except InputError as error:
        return Sheet(problems=[error])
    locate = partial(sources.locate, listings={}, missing_ok=missing_ok)
    genes = cache(partial(read_genes, as_ids=are_ids(row.cells["gene"] for row in rows)))
    for row in rows:
        experiment, causes = _experiment(row, genomes, locate, genes)
        first = sheet.lines.setdefault(experiment.name, row.line)
        if experiment.name and first != row.line:
            causes.append(f"duplicate experiment {experiment.name!r}: it is on line {first} too")
        sheet.problems += [InputError(cause, path, row.line) for cause in causes]
        if not causes:
            sheet.experiments.append(experiment)
            for url in sources.urls(row.cells["path"]) + sources.urls(row.cells["control"]):
                sheet.urls[sources.download_path(url)] = url
    if not rows and not sheet.problems:
        sheet.problems.append(InputError("lists no experiments", path))
    sheet.problems.sort(key=lambda problem: problem.line or 0)
    return sheet


def without_genes(experiments: Iterable[str]) -> str:
    """What `check` and the end of a run say of the rows whose gene is blank."""
    return f"No gene is given for {first_few(experiments)}, so no gene's motif is chosen there."


def _experiment(
    row: Row,
    genomes: Collection[str] | None,
    locate: Callable[[str], list[Path]],
    genes: Callable[[str], list[str]],
) -> tuple[Experiment, list[str]]:
    """The experiment in a row, as far as it can be read, and what is wrong with the rest."""
    # R saves an empty cell as NA, which is text only where it could be a name.
    cells = row.cells | {name: "" for name in OPTIONAL if row.cells[name] == "NA"}
    extra = {name: cell for name, cell in cells.items() if name not in _COLUMNS}
    causes = [f"the {name} is empty" for name in ("experiment", "assay", "path") if not cells[name]]

    def parsed(column: str, parse: Callable[[str], Value], default: Value) -> Value:
        try:
            return parse(cells[column]) if cells[column] else default
        except InputError as error:
            causes.append(str(error) if column == "assay" else f"{column} {error}")
            return default

    assay = parsed("assay", _assay_name, "")
    genome = cells["genome"]
    if assay and ASSAYS[assay].takes_genome and genomes is not None:
        genome = parsed("genome", partial(_genome, known=genomes), "")
    experiment = Experiment(
        name=cells["experiment"],
        assay=assay,
        paths=tuple(parsed("path", locate, [])),
        genes=tuple(parsed("gene", genes, [])),
        genome=genome,
        controls=tuple(parsed("control", locate, [])),
        flank5=parsed("flank5", _flank, ""),
        flank3=parsed("flank3", _flank, ""),
        select=parsed("select", _whole, ""),
        control_select=parsed("control_select", _whole, ""),
        options=_options(assay, extra, causes) if assay else {},
        extra=extra,
    )
    return experiment, causes


def _whole(text: str) -> str:
    """pandas saves 3 as 3.0 in a column with blanks, and R saves 100000 as 1e+05."""
    is_whole = re.fullmatch(r"-?\d+(\.0|(\.\d+)?[eE]\+\d\d)", text) and float(text).is_integer()
    return f"{float(text):.0f}" if is_whole else text


def _row_options() -> list[str]:
    return [name for assay in ASSAYS.values() for name in assay.row_options]


@cache
def _settings_of(assay: str) -> set[str]:
    """The columns that are not the user's own: its settings, and other assays' options."""
    return {*_row_options(), *ASSAYS[assay].settings.model_fields}


def _options(assay: str, cells: dict[str, str], causes: list[str]) -> dict[str, Any]:
    """The settings that a row gives for itself. What is wrong with them is added to `causes`."""
    options = {}
    for name, cell in cells.items():
        if cell not in {"", "NA"} and name in _settings_of(assay):
            try:
                options[name] = _option(ASSAYS[assay], name, _whole(cell))
            except InputError as error:
                causes.append(str(error))
    return options


def _option(assay: Assay[Any], name: str, text: str) -> Any:
    if name not in assay.settings.model_fields:
        raise InputError(f"{name} is no setting of {assay.title}: empty it, or rename the column")
    if name not in assay.row_options:
        raise InputError(f"{name} holds for all {assay.title} experiments: set it in the config")
    default = assay.settings.model_fields[name].default
    # 2.000 would be read as 2, and 1,500 as a list of two.
    if not isinstance(default, float | str) and re.search(r"(?<!\d)\d\d?[,. ]\d{3}(?!\d)", text):
        raise InputError(f"{name} {text!r}: write numbers with no separator of thousands")
    value = re.split(r"[,;\s]+", text.strip("[] ")) if isinstance(default, tuple) else text.lower()
    return assay.settings.checked(**{name: value}).model_dump(mode="json")[name]


def _genome(name: str, known: Collection[str]) -> str:
    if name in known:
        return name
    for each in known:
        if each.lower() == name.lower():
            return each
    raise InputError(f"{name!r} is not among the config's genomes ({', '.join(known) or 'none'})")


def _flank(text: str) -> str:
    if not re.fullmatch("[ACGTNacgtn]+", text):
        raise InputError(f"{text!r} must be made of A, C, G and T, or N for any")
    return text.upper()
