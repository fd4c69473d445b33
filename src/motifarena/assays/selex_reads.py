"""From an experiment's files to its inserts and their flanks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from motifarena.assays.experiment import Experiment
from motifarena.assays.selex_names import Ligand, named_ligand, second_mates
from motifarena.errors import InputError
from motifarena.genomics.inserts import (
    LONGER_THAN_A_MOTIF,
    SAMPLE,
    SEQUENCING_ERRORS,
    SHORTEST_INSERT,
    WORST_ERRORS,
    Layout,
    departures,
    find_insert,
    place_insert,
)
from motifarena.genomics.sequences import Codes, decode
from motifarena.io.reads import Sample, sample_reads
from motifarena.wording import first_few

LEAST_SHARE = 0.1
"""Beside the commonest length. Fewer reads of the insert's length are truncated, or strays."""

_ADAPTERS = ("AGATCGGAAGAG", "TCGTATGCCGTC", "TGGAATTCTCGG", "CTGTCTCTTATA")
"""Illumina's, of TruSeq, the first single-end kit, small RNA and Nextera."""
_ASK_TRIM = "`trim5` and `trim3` must say how many bases stand before and after the insert"


def ligand_of(experiment: Experiment) -> Ligand:
    """What the experiment's name or all its files' imply, with the sheet's flanks in its place."""
    in_files = {named_ligand(path.name) for path in experiment.positive_paths} - {None}
    named = named_ligand(experiment.name) or (in_files.pop() if len(in_files) == 1 else None)
    ligand = named or Ligand()
    flank5, flank3 = _given_flanks(experiment)
    if flank5 or flank3:
        ligand = Ligand(flank5 or ligand.flank5, ligand.length, flank3 or ligand.flank3, "as given")
    return ligand


def _given_flanks(experiment: Experiment) -> tuple[str, str]:
    for given in (experiment.flank5, experiment.flank3):
        if not re.fullmatch("[ACGTUN]*", given.upper()):
            raise InputError(f"the flank {given!r} of {experiment.name} is not DNA")
    return experiment.flank5.upper(), experiment.flank3.upper()


@dataclass
class InsertReader:
    """Reads the input library first: what it shows of the ligand holds for the selected reads."""

    experiment: Experiment
    size: int
    seed: int
    trim5: int | None = None
    trim3: int | None = None
    columns: str = ""
    ligand: Ligand = field(init=False)
    read_as: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def read(self) -> tuple[Sample, Sample | None]:
        """The selected inserts, and those of the input library if there is one."""
        experiment, controls = self.experiment, None
        self.ligand = stated = ligand_of(experiment)
        if experiment.control_paths:
            controls = self._inserts(experiment.control_paths, experiment.control_select)
        exclude = experiment.control_select if experiment.shares_file_with_control else ""
        selected = self._inserts(experiment.positive_paths, experiment.select, exclude, stated)
        if controls and controls.length != selected.length:
            cause = f"has inserts of {selected.length} bases and its control of {controls.length}"
            raise InputError(f"{cause}, which every motif can tell apart", experiment.paths[0])
        return selected, controls

    def _inserts(
        self, paths: Sequence[Path], select: str, exclude: str = "", stated: Ligand | None = None
    ) -> Sample:
        """`stated` is given for the selected reads alone."""
        is_selected, mates = stated is not None, second_mates(paths)
        paths = [path for path in paths if path not in mates]
        sample = partial(
            sample_reads,
            paths,
            self.size,
            select=select,
            exclude=exclude,
            columns=self.columns,
            seed=self.seed,
        )
        found, length = sample(), self.ligand.length
        rows = found.reads.codes.reshape(-1, found.length)[:SAMPLE]
        layout = self._layout(rows, is_selected, paths[0])
        said = [found.format, *(["second mates left out"] if mates else [])]
        if layout and layout.n_constant and (barcodes := self._pick(layout, is_selected, paths[0])):
            said += [f"{len(barcodes)} barcodes pooled"] * (len(barcodes) > 1)
            rows, length = rows[:, layout.start : layout.end], layout.end - layout.start
            said.append(f"insert at bases {layout.start + 1} to {layout.end} of {found.length}")
            self._take_flanks(stated or self.ligand, *layout.flanks[barcodes[0]])
            found = sample(length=length, cut=partial(layout.inserts, barcodes=barcodes))
        else:
            if length not in (None, found.length):
                commonest, found = found, sample(length=length)
                if 0 < len(found.reads) < LEAST_SHARE * len(commonest.reads):
                    cause = f"nearly all reads have {commonest.length} bases, not the {length} of"
                    raise InputError(f"{cause} the ligand's name or input library", paths[0])
            said.append(f"whole reads of {found.length} bases")
        if self.ligand.length is None and self.trim5 is self.trim3 is None:
            self._check_trimmed(rows, is_selected, paths[0])
        self.ligand = self.ligand._replace(length=found.length)
        if is_selected:
            self.read_as = said
        return found

    def _layout(self, rows: Codes, is_selected: bool, path: Path) -> Layout | None:
        if self.trim5 is not None or self.trim3 is not None:
            start, end = self.trim5 or 0, rows.shape[1] - (self.trim3 or 0)
            if not is_selected and (end <= start or rows.shape[1] == self.ligand.length):
                return None
            if end <= start:
                raise InputError(f"`trim5` and `trim3` leave none of {rows.shape[1]} bases", path)
            return Layout.of(rows, start, end) if len(rows) else None
        flank5, length, flank3, _ = self.ligand
        if length is not None:
            return place_insert(rows, length, flank5, flank3)
        return find_insert(rows, is_selected=is_selected)

    def _pick(self, layout: Layout, is_selected: bool, path: Path) -> list[int]:
        """The barcodes that agree with the sheet's flanks; none if the reads are to stay whole."""
        given5, given3 = _given_flanks(self.experiment)
        labels = [f"{before}...{after}" for before, after in layout.flanks]
        picked = [
            index
            for index, (before, after) in enumerate(layout.flanks)
            if _agree(before[::-1], given5[::-1]) and _agree(after, given3)
        ]
        if not is_selected:
            return picked or list(range(len(labels)))
        if not picked:
            cause = f"the reads have the constant bases {first_few(labels, 4)}, unlike the flanks"
            is_known = self.ligand.length or self.trim5 or self.trim3
            if is_known or layout.n_constant >= LONGER_THAN_A_MOTIF:
                raise InputError(f"{cause} given: correct `flank5` and `flank3`", path)
            self.warnings.append(f"{cause} given, so these are scored as part of the insert")
        elif len(picked) > 1 and "N" not in given5 + given3:
            listed = first_few([labels[index] for index in picked], 4)
            raise InputError(
                f"the reads mix {len(picked)} barcodes ({listed}), which usually mark different "
                "samples, so `flank5` or `flank3` must say which. To pool them, give the flank "
                "with N where they differ",
                path,
            )
        return picked

    def _take_flanks(self, stated: Ligand, before: str, after: str) -> None:
        """The reads overrule a name. It or the sheet may still know the bases beyond them."""
        given5, given3 = _given_flanks(self.experiment)
        if stated.flank5.endswith(before) or len(given5) > len(before):
            before = stated.flank5
        if stated.flank3.startswith(after) or len(given3) > len(after):
            after = stated.flank3
        self.ligand = Ligand(before, self.ligand.length, after, "found in the reads")

    def _check_trimmed(self, rows: Codes, is_selected: bool, path: Path) -> None:
        """Shuffled controls lose whatever constant bases are left, so any motif for them wins."""
        bases = decode(rows[:200])
        for adapter in _ADAPTERS:
            if 2 * bases.count(adapter) > len(rows[:200]):
                cause = f"most reads hold the adapter {adapter}, at no fixed place"
                raise InputError(f"{cause}: trim them with cutadapt, or {_ASK_TRIM}", path)
        if not is_selected:
            return
        errors = departures(rows[:500])
        fixed, exact = (errors <= WORST_ERRORS).sum(), (errors <= SEQUENCING_ERRORS).sum()
        cause = f"{fixed} of the {rows.shape[1]} positions scored have one base in most reads"
        if exact >= LONGER_THAN_A_MOTIF and rows.shape[1] - fixed >= SHORTEST_INSERT:
            raise InputError(f"{cause}: give the input library as `control`, or {_ASK_TRIM}", path)
        if fixed >= SHORTEST_INSERT // 2:
            self.warnings.append(
                f"{cause}, as after strong selection; if they are constant, {_ASK_TRIM}"
            )


def _agree(seen: str, given: str) -> bool:
    pairs = zip(seen, given.replace("U", "T"), strict=False)
    return all(base in (other, "N") for other, base in pairs)
