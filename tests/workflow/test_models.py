"""Contestants that are no matrices, in a study."""

import shutil
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena import (
    InputError,
    Results,
    Sequences,
    export_sequences,
    load_model,
    merge_studies,
    read_fasta,
    read_motifs,
    versus,
    write_motifs,
)
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.selection import gains
from motifarena.selection.stage import write_analyses
from motifarena.study import assemble, contestants
from motifarena.study.contestants import Entry
from motifarena.study.held_out import plan_held_out
from motifarena.study.job import Job
from motifarena.study.running import run_job
from motifarena.study.stages.selection import SelectionSettings
from motifarena.study.tiles import plan_tiles

# A plain reference, which shares nothing with the kernels.
OCCUPANCY = """
import numpy as np

WEIGHTS = np.array({weights})

def score(sequences):
    scores = []
    for sequence in sequences:
        codes = np.array(["ACGT".index(base) for base in sequence])
        strands = np.array([codes, 3 - codes[::-1]])
        windows = np.lib.stride_tricks.sliding_window_view(strands, len(WEIGHTS), 1)
        scores.append(np.log(WEIGHTS[np.arange(len(WEIGHTS)), windows].prod(axis=2).sum()))
    return scores
"""
FEW = ["MAX_chipseq", "MAX_selex", "MAX_pbm"]


def test_a_pwm_gets_the_same_values_all_four_ways(lab):
    lab.edit("experiments.tsv", "control\n", "control\tflank5\tflank3\n")
    lab.edit(
        "experiments.tsv",
        "MAX_cycle3.fastq\texample/cycle0.fastq",
        "MAX_cycle3.fastq\texample/cycle0.fastq\tTTCAC\tGTGAA",
    )
    lab.build_here()
    motif = next(motif for motif in read_motifs("own.meme") if motif.name == "MAX")
    write_motifs([DinucleotidePwm.from_motif(motif, 1e-4)], "pairs.dpwm")
    Path("mine.py").write_text(code := OCCUPANCY.format(weights=motif.probabilities().tolist()))
    exec(code, mine := {})
    export_sequences("results", "export", experiments=FEW)
    sequences = [read_fasta(f"export/{name}/sequences.fa") for name in FEW]
    assert all(text.startswith("TTCAC") for text in sequences[1].strings())
    pl.concat(
        pl.DataFrame({"experiment": name, "id": each.names, "score": mine["score"](each.strings())})
        for name, each in zip(FEW, sequences, strict=True)
    ).reverse().write_csv("scores.csv")
    models = {
        "pairs": "pairs.dpwm",
        "mine": {"function": "mine.py:score", "trained": False, "experiments": "MAX_*"},
        "made": {"scores": "scores.csv", "trained": False},
    }
    lab.build_here(models=models)

    results = Results()
    pairs = results.pairs().collect().join(results.table("motifs"), ["collection", "motif"])
    pairs = pairs.filter(
        pl.col("experiment").is_in(FEW), (pl.col("kind") != "pwm") | (pl.col("motif") == motif.id)
    )
    for column in ("value", "se"):
        ways = pairs.pivot("kind", index=["experiment", "metric"], values=column)
        assert len(ways) == 4
        for kind in ("dinucleotide", "function", "scores"):
            assert ways[kind].to_list() == pytest.approx(ways["pwm"].to_list(), abs=2e-5), kind

    for other in ("pairs", "mine", "made"):
        found = versus(other, "own", genes="MAX").genes
        assert found["paired"].all(), other
    assert versus("mine", "own", genes="MAX").genes["se"].max() < 1e-4

    # The same motif in other forms gains nothing over itself, and surely so.
    write_analyses(results, results.folder, SelectionSettings())
    gains.run(Job(results.folder, "", {"held_out": False}, output=results.folder))
    same = results.model_gains().filter(matrix_motif=motif.id)
    assert len(same) == 3 * len(FEW)
    assert max(same["gain"].abs().max(), same["se"].max()) < 1e-4


def test_a_model_fails_alone_and_by_name(lab):
    before = Results().pairs().collect()
    Path("broken.npz").write_text("no model")
    Path("old.tsv").write_text("id\tscore\ns0123456789abcdef\t1\n")
    lines = {
        "gc": "awk '!/>/ {print gsub(/[GC]/, \"\")}' {fasta}",
        "crash": "echo out of memory >&2; exit 3",
        "short": "echo 1",
        "nan": "awk '/>/ {print $1, NR == 3 ? \"nan\" : NR}' > {scores}",
    }
    only = {"trained": False, "experiments": "MAX_pbm"}
    models = {name: {"command": line} | only for name, line in lines.items()}
    models |= {"old": {"scores": "old.tsv"} | only, "file": {"files": "broken.npz"} | only}
    Path("typo.tsv").write_text("experiment\tid\tscore\nMAXX\ts0123456789abcdef\t1\n")
    lab.build_here(models=models | {"typo": {"scores": "typo.tsv"} | only})
    results = Results()
    causes = dict(results.model_failures()["collection", "message"].rows())
    assert "scores nothing" in causes.pop("typo")
    assert causes.keys() == models.keys() - {"gc"}
    assert causes["crash"] == "it ended with status 3: out of memory"
    assert causes["short"] == "it gave 1 scores for 2,000 sequences"
    assert "1 of its scores are NaN" in causes["nan"]
    assert "no score for 2,000 of the 2,000" in causes["old"]
    assert "broken.npz: is damaged" in causes["file"]
    pairs = results.pairs().collect()
    assert_frame_equal(pairs.filter(collection="own"), before)
    scored = pairs.filter(pl.col("collection") != "own").drop_nulls("value")
    assert scored["collection", "experiment"].rows() == [("gc", "MAX_pbm")]


def test_a_trained_model_meets_all_alleles_and_is_said_to_lack_density(lab):
    rng = np.random.default_rng(0)
    flanks = ["".join(rng.choice(list("ACGT"), 30)) for _ in range(30)]
    for name, base in {"strong": "G", "weak": "A"}.items():
        Path(f"{name}.fa").write_text("".join(f">v\n{each}{base}{each}\n" for each in flanks))
    contig = read_fasta("example/genome.fa").names[0]
    Path("reads.bed").write_text(f"{contig}\t2000\t2036\t.\t0\t+\n")
    rows = ["experiment,assay,gene,path,control", "asb,alleles,MAX,strong.fa,weak.fa"]
    Path("sheet.csv").write_text("\n".join([*rows, "reads,density,MAX,reads.bed,"]))
    gc = {"command": "awk '!/>/ {print gsub(/[GC]/, \"\")}'"}
    models = {"learnt": gc | {"trained": True}, "plain": gc | {"trained": False}}
    lab.configure(experiments="sheet.csv", models=models)
    lab.build_here()
    study = lab.plan()
    held = plan_held_out(study, whole := plan_tiles(study))
    study.finish_planning()
    (batch,) = held.batches
    tile, prepared = batch.model_tiles[0], [Path(batch.prepared.path)]
    running = study.jobs[tile.settings["scores"]]
    for step, job, inputs, output in [
        (contestants.run_program, running, prepared, running.path),
        (contestants.score, tile, prepared, f"{tile.path}.parquet"),
        (assemble.run, held.tables, [Path(f"{whole.motifs.path}.parquet")], "results"),
    ]:
        run_job(step, Path(job.settings_file), inputs, Path(output), 1)
    results = Results()
    values = results.held_out.pairs().filter(pl.col("collection") != "own").collect()
    assert dict(values["collection", "value"].rows()) == {"learnt": 1, "plain": 1}
    failures = results.model_failures().sort("collection")
    assert failures["collection", "experiment"].rows() == [("learnt", "reads"), ("plain", "reads")]
    assert failures["message"].str.starts_with("not scored: ").all()
    assert export_sequences("results", "export").filter(experiment="asb")["held_out"][0] == 60


def test_adding_a_model_plans_only_its_own_jobs(lab):
    def planned(**models):
        study = lab.plan(models=models)
        plan_tiles(study)
        return {name for name, job in study.jobs.items() if not job.step}

    first, second = ({"command": f"cat {name}", "trained": False} for name in "ab")
    none, one, two = planned(), planned(first=first), planned(first=first, second=second)
    assert none < one < two
    assert all("second" in name for name in two - one)
    assert planned(first=first | {"resources": {"gpu": 1}, "genes": "MAX"}) == one


def test_no_region_that_holds_an_allele_is_exported_for_training(lab):
    def training(folder):
        export_sequences("results", folder, experiments=["MAX_chipseq"])
        return set(pl.read_csv(f"{folder}/MAX_chipseq/training.tsv", separator="\t")["sequence"])

    before = training("before")
    chosen = sorted(before)[:30]
    other_base = str.maketrans("ACGT", "CATG")
    alleles = {
        "ref.fa": [text[70:171] for text in chosen],
        "alt.fa": [
            text[70:120] + text[120].translate(other_base) + text[121:171] for text in chosen
        ],
    }
    for name, texts in alleles.items():
        Path(name).write_text("".join(f">v\n{text}\n" for text in texts))
    lab.edit("experiments.tsv", "GATA3_selex", "asb\talleles\tMAX\talt.fa\tref.fa\nGATA3_selex")
    lab.build_here()
    assert training("after") == before - set(chosen)


def test_nothing_exported_for_training_is_held_out_anywhere(lab):
    export_sequences("results", "peaks", experiments=["MAX_chipseq"])
    # The same regions again, as FASTA on the other strand and cut differently.
    complement = str.maketrans("ACGT", "TGCA")
    regions = [
        text[40:].translate(complement)[::-1]
        for text in read_fasta("peaks/MAX_chipseq/sequences.fa").strings()
    ]
    Path("regions.fa").write_text("".join(f">r\n{text}\n" for text in regions))
    lab.edit(
        "experiments.tsv", "GATA3_selex", "MAX_regions\tchipseq\tMAX\tregions.fa\t\nGATA3_selex"
    )
    lab.build_here()
    folders = [Path("export", name) for name in export_sequences("results", "export")["folder"]]

    def words(texts):
        strands = (strand for text in texts for strand in (text, text.translate(complement)[::-1]))
        return {text[at : at + 96] for text in strands for at in range(max(1, len(text) - 95))}

    tables = [pl.read_csv(folder / "training.tsv", separator="\t") for folder in folders]
    tests = [read_fasta(folder / "held_out.fa") for folder in folders]
    assert min(map(len, tables + tests)) > 100
    learnt = words(text for table in tables for text in table["sequence"])
    assert learnt.isdisjoint(words(text for test in tests for text in test.strings()))

    training = pl.read_csv("export/SRF_chipseq/training.tsv", separator="\t")
    genome = read_fasta("example/genome.fa")
    contigs = dict(zip(genome.names, genome.strings(), strict=True))
    rows = training["chrom", "start", "end", "sequence"].rows()
    assert all(contigs[chrom][start:end] == text for chrom, start, end, text in rows)
    place = {
        name: at for at, name in enumerate(read_fasta("export/SRF_chipseq/sequences.fa").names)
    }
    assert (
        abs(np.corrcoef([place[name] for name in training["id"]], training["label"])[0, 1]) < 0.15
    )
    with pytest.raises(InputError, match="holds files already"):
        export_sequences("results", "export")


def test_merged_studies_keep_their_models(lab):
    gc = {"command": "awk '!/>/ {print gsub(/[GC]/, \"\")}'", "trained": False}
    header, *rows = Path("experiments.tsv").read_text().splitlines(keepends=True)
    for name, part in (("whole", rows[-2:]), ("one", rows[-2:-1]), ("other", rows[-1:])):
        Path(f"{name}.tsv").write_text("".join([header, *part]))
        lab.build_here(experiments=f"{name}.tsv", results=name, models={"gc": gc})
        shutil.rmtree(f"{name}/work")
    merged = merge_studies(["one", "other"], "merged")
    for name, table in lab.tables("merged").items():
        assert_frame_equal(table, lab.tables("whole")[name])
    assert "gc" in merged.table("ranks")["motif"]
    assert "gc" not in merged.table("library")["motif"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"command": "true"}, "needs `trained: true`"),
        ({"command": "true", "files": "own.meme"}, "exactly one of"),
        ({"comand": "true"}, "did you mean 'command'"),
        ({"function": "absent.py:score", "trained": True}, "absent.py: no such file"),
        ({"command": "true", "trained": True, "experiments": "MYC*"}, "no such experiment"),
    ],
)
def test_a_faulty_entry_is_refused(new_lab, entry, cause):
    with pytest.raises(InputError, match=cause):
        plan_tiles(new_lab.plan(models={"mine": entry}))


@pytest.mark.parametrize(
    ("share", "seed", "is_fair"), [(0.3, 0, True), (0.5, 0, True), (0, 0, False), (0.3, 1, False)]
)
def test_a_model_of_another_split_may_not_meet_the_held_out_part(tmp_path, share, seed, is_fair):
    forest = load_model(Path(__file__).parents[1] / "forest/format1.npz")
    replace(forest, split={"held_out": share, "seed": seed}).save(path := tmp_path / "mine.npz")
    settings = {
        "model": "mine",
        "kind": "files",
        "names": ["A"],
        "split": {"held_out": 0.3, "seed": 0},
    }
    [model] = Entry(Job(tmp_path, "", settings, [str(path)])).contestants("A")
    with nullcontext() if is_fair else pytest.raises(InputError, match="this study holds out"):
        assert len(model.function(Sequences.from_strings(["ACGT" * 20]))) == 1
