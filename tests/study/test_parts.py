"""Nothing that is learnt from overlaps or repeats what is held out. The genome is simulated."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from motifarena import load_model
from motifarena.assays.chipseq import ChipseqSettings
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.store import save_prepared
from motifarena.forest import stage as forest_stage
from motifarena.forest.inputs import read_examples
from motifarena.genomics.genome import Genome
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.genomics.sequences import Sequences, decode
from motifarena.refinement.parts import split_experiments
from motifarena.study import contestants
from motifarena.study.job import Job
from motifarena.study.parts import split_files
from motifarena.study.preparing import prepared_path
from motifarena.study.stages.forest import ModelSettings

SPLIT = {"protocol": ChipseqSettings().model_dump(mode="json"), "held_out": 0.3, "seed": 0}
COMPLEMENT = str.maketrans("ACGT", "TGCA")
HALF = 200_000
"""The second half of the genome repeats the first, on the other strand."""
_FIRST = decode(np.random.default_rng(0).integers(4, size=HALF, dtype=np.uint8))
CONTIG = _FIRST + _FIRST.translate(COMPLEMENT)[::-1]
CENTRES = range(1000, HALF - 1000, 1000)


def words(length, *sets):
    texts = [text for each in sets for text in each.strings()]
    strands = [*texts, *(text.translate(COMPLEMENT)[::-1] for text in texts)]
    return {text[at : at + length] for text in strands for at in range(len(text) - length + 1)}


def are_apart(length, training, held_out):
    assert min(len(training.positives), len(held_out.positives)) >= 20
    learnt, tested = (words(length, x.positives, x.controls) for x in (training, held_out))
    return learnt.isdisjoint(tested)


@pytest.fixture
def resources(tmp_path):
    (tmp_path / "genome.fa").write_text(f">1\n{CONTIG}\n")
    return Resources(0, tmp_path / "genome.fa", tmp_path / "cache")


def peaks(path, centres):
    path.write_text("".join(f"1\t{at}\t{at + 1}\tp{at}\t{at % 7}\n" for at in centres))
    return Experiment(path.name, "chipseq", (path,), genome="g")


def regions(path, length):
    """Each locus twice, a quarter of its length apart."""
    starts = [at + shift for at in CENTRES for shift in (0, length // 4)]
    path.write_text("".join(f">r\n{CONTIG[at : at + length]}\n" for at in starts))
    return Experiment(path.name, "chipseq", (path,))


@pytest.mark.parametrize("length", [50, 100, 250])
def test_overlapping_regions_stay_on_one_side(tmp_path, resources, length):
    training, held_out, _ = split_files(regions(tmp_path / "a.fa", length), SPLIT, resources)
    assert are_apart(length // 2, training, held_out)
    assert len(training.positives) / (2 * len(CENTRES)) == pytest.approx(0.7**2, abs=0.1)


def test_copies_of_a_repeat_stay_on_one_side(tmp_path, resources):
    copies = [2 * HALF - at for at in CENTRES]
    both = peaks(tmp_path / "both", [*CENTRES, *copies])
    assert are_apart(96, *split_files(both, SPLIT, resources)[:2])

    rows = [peaks(tmp_path / "a", CENTRES), peaks(tmp_path / "b", copies)]
    one, other = split_experiments(rows, {"chipseq": SPLIT}, lambda _: resources)
    assert are_apart(96, one.training, other.held_out)
    assert are_apart(96, other.training, one.held_out)


@pytest.mark.parametrize("as_peaks", [False, True])
def test_a_forest_learns_nothing_that_is_held_out(tmp_path, resources, monkeypatch, as_peaks):
    centres = [*CENTRES, *(2 * HALF - at for at in CENTRES)]
    row = peaks(tmp_path / "a", centres) if as_peaks else regions(tmp_path / "a", 250)
    start = {"factor": "A", "motif": {"id": "m", "matrix": np.eye(4).tolist()}}
    job = Job(tmp_path, "", SPLIT | {"start": start, "experiments": [asdict(row)]})
    monkeypatch.setattr(job, "resources", lambda _: resources)
    monkeypatch.setattr(
        forest_stage, "_genome", lambda _: Genome(resources.genome, resources.cache)
    )
    [(_, source, kind)] = forest_stage._experiment(job)
    learnt = Sequences.from_rows(read_examples(source, kind, ModelSettings(), 0).rows)
    tested = split_files(row, SPLIT, resources).held_out
    assert words(96, learnt).isdisjoint(words(96, tested.positives, tested.controls))
    assert source.training.split["by"] == ("loci of g" if as_peaks else "regions of a")


def test_a_stored_model_is_tested_only_on_regions_that_were_split_alike(tmp_path, resources):
    split, genomes = {"held_out": 0.3, "seed": 0}, {"same": "g", "other": "h", "fasta": "g"}
    forest = load_model(Path(__file__).parents[1] / "forest/format1.npz")
    replace(forest, split=split | {"by": "loci of g"}).save(path := tmp_path / "mine.npz")
    data = split_files(regions(tmp_path / "a", 100), SPLIT, resources).held_out
    for name in genomes:
        summary = Summary("ok", ranked_by="" if name == "fasta" else "score")
        save_prepared(Prepared(data, summary), prepared_path(tmp_path, name))
    settings = SPLIT | {"assay": "chipseq", "model": "mine", "kind": "files", "split": split}
    settings |= {"names": list(genomes), "genomes": genomes}
    contestants.score(
        Job(tmp_path, "", settings, [str(path)], output=tmp_path / "s.parquet"), tmp_path
    )
    shard = pl.read_parquet(tmp_path / "s.parquet")
    assert shard.drop_nulls("value")["experiment"].to_list() == ["same"]
    assert shard["message"].str.starts_with("not scored: ").sum() == 2
