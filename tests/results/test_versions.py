"""A study keeps old shards until a version rises. So what each version gives is pinned here.

Run this file with Python to pin anew. It refuses a change that no raised version covers.
"""

import json
import math
import random
import re
import tempfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from motifarena import Motif, read_motifs
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.results import versions

PINS = Path(__file__).with_name("versions.json")
COVERED_BY = {
    "prepared": ["PREPARATION_VERSION"],
    "motifs": ["READING_VERSION"],
    "values": ["SCORING_VERSION", "PREPARATION_VERSION"],
}
SITE = "TGCCATAG"
MOTIF_FILES = {
    "a.jaspar": ">J1 ONE\nA [9 0 1]\nC [1 2 0]\nG [0 8 0]\nT [0 0 9]\n",
    "b.meme": "MEME version 4\n\nMOTIF M1 TWO\nletter-probability matrix: w= 2 nsites= 7\n"
    "0.7 0.1 0.1 0.1\n0 0.333 0.333 0.333\n",
    "c.transfac": "AC T1\nID THREE\nP0 A C G T\n01 1 2 3 4 N\n02 9 0 0 1 A\n//\n",
    "d.homer": ">AC\tFOUR(Zf)/cells\t5.1\n0.97 0.01 0.01 0.01\n0.1 0.6 0.2 0.1\n",
    "e.pwm": ">W1\n1.2 -2 -1 -2\n-0.5 0.9 -0.7 -1\n-3 -3 1.3 -2\n",
    "f.txt": "Pos\tA\tC\tG\tT\n1\t0.1\t0.2\t0.3\t0.4\n2\t0.85\t0.05\t0.05\t0.05\n",
}


def simulate(folder):
    """An experiment of each assay. Python promises that `random()` never changes its numbers."""
    draw = random.Random(1).random

    def bases(length, bound=False):
        text = "".join("ACGT"[int(4 * draw())] for _ in range(length))
        at = length // 2 - 10 + int(12 * draw())
        return text[:at] + SITE + text[at + len(SITE) :] if bound else text

    def write(name, lines):
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
        return (folder / name,)

    loci = [bases(400, draw() < 0.6) + bases(590) + "N" * 10 * (n % 9 == 0) for n in range(130)]
    write("genome.fa", [">chr1", "".join(locus.ljust(1000, "a") for locus in loci) + bases(60_000)])
    peaks = [
        f"chr1\t{at}\t{at + 391}\t.\t0\t.\t{int(40 * draw())}\t-1\t-1\t200"
        for at in range(0, 130_000, 1000)
    ]
    selected, library = (
        write(name, [f">r\n{bases(20, draw() < share)}" for _ in range(500)] * 2)
        for name, share in (("selected.fa", 0.1), ("library.fa", 0))
    )
    probes = [
        f"{100 + 900 * draw() + 700 * (n % 5 == 0):.1f}\t{bases(45, n % 5 == 0)}"
        for n in range(3000)
    ]
    return [
        (Experiment("a", "chipseq", write("peaks.narrowPeak", peaks)), {"top_peaks": 110}),
        (Experiment("b", "selex", selected, controls=library, flank5="TGC"), {"max_reads": 400}),
        (Experiment("c", "pbm", write("probes.tsv", probes)), {}),
    ]


def digest(name, value):
    """Exact things as checksums, and real numbers as sums that CPUs' rounding hardly moves."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        for key, item in value.items():
            yield from digest(f"{name}.{key}", item)
    elif not isinstance(value, np.ndarray):
        yield name, list(value) if isinstance(value, tuple) else value
    elif value.dtype.kind == "f":
        weights = np.cos(np.arange(value.size)) + 1.5
        yield name, float(np.nan_to_num(value.ravel(), nan=-9) @ weights)
    else:
        yield name, f"{zlib.crc32(value.astype('<i8').tobytes()):08x}"


def observe(folder, **scoring):
    found = {kind: {} for kind in COVERED_BY}
    for name, text in MOTIF_FILES.items():
        (folder / name).write_text(text)
        (motif,) = read_motifs(folder / name)
        kept = ("id", "name", "matrix", "nsites", "has_counts", "family")
        found["motifs"] |= digest(name, {key: getattr(motif, key) for key in kept})
    sharp = np.eye(4)[["ACGT".index(base) for base in SITE]]
    motifs = [Motif("sharp", sharp), Motif("soft", (sharp[:5] + np.arange(1, 5) / 10) / 2)]
    resources = Resources(genome=folder / "genome.fa", cache=folder)
    for experiment, options in simulate(folder):
        assay = ASSAYS[experiment.assay]
        every_metric = get_args(get_args(assay.settings.model_fields["metrics"].annotation)[0])
        settings = assay.settings(metrics=every_metric, **options)
        prepared = assay.prepare(experiment, settings, resources)
        (measured,) = assay.measure(motifs, [prepared.data], settings, threads=1, **scoring)
        found["prepared"] |= digest(assay.name, prepared)
        found["values"] |= digest(assay.name, measured)
    return found


def current(kind):
    return {name: getattr(versions, name) for name in COVERED_BY[kind]}


def unversioned_change(kind, found, pin):
    """What to tell the developer, if anything that is pinned has changed under its version."""

    def same(new, old):
        if isinstance(new, float) and isinstance(old, float):
            return math.isclose(new, old, rel_tol=1e-6, abs_tol=2e-5)
        return new == old

    changed = [name for name, old in pin["digests"].items() if not same(found.get(name, old), old)]
    if changed and pin["versions"] == current(kind):
        return (
            f"{', '.join(changed)} changed: raise {COVERED_BY[kind][0]} in "
            "src/motifarena/results/versions.py, or studies will mix old shards with new ones"
        )
    return ""


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    return observe(tmp_path_factory.mktemp("pinned"))


@pytest.mark.parametrize("kind", COVERED_BY)
def test_a_change_raises_its_version(observed, kind):
    pin = json.loads(PINS.read_text())[kind]
    if advice := unversioned_change(kind, observed[kind], pin):
        pytest.fail(advice)
    is_current = (pin["versions"], pin["digests"].keys()) == (current(kind), observed[kind].keys())
    assert is_current, "pin anew with: python tests/results/test_versions.py"


def test_another_pseudocount_would_be_noticed(tmp_path):
    pin = json.loads(PINS.read_text())["values"]
    advice = unversioned_change("values", observe(tmp_path, pseudocount=2e-4)["values"], pin)
    assert re.search(r"pearson\.value.* raise SCORING_VERSION", advice)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        now = observe(Path(scratch))
    for kind, pin in json.loads(PINS.read_text()).items():
        if advice := unversioned_change(kind, now[kind], pin):
            raise SystemExit(advice)
    pins = {kind: {"versions": current(kind), "digests": now[kind]} for kind in COVERED_BY}
    PINS.write_text(json.dumps(pins, indent=1) + "\n")
