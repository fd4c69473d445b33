"""A small simulated study that tests edit, and run in this process or through Snakemake."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
import yaml
from polars.testing import assert_frame_equal

from motifarena import read_motifs
from motifarena.io.motifs.write import write_motifs
from motifarena.results.folder import Results
from motifarena.study.entry import open_study, store_plan
from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.presets import init_study
from motifarena.study.runner import load_job, run_job

DRY_RUN = SimpleNamespace(
    is_main_process=True, configfiles=["config.yaml"], output_settings=SimpleNamespace(dryrun=True)
)


class Lab:
    """The study in the working directory."""

    def configure(self, **changes):
        """Set keys of the config; None removes one."""
        values = yaml.safe_load(Path("config.yaml").read_text()) | changes
        kept = {key: value for key, value in values.items() if value is not None}
        Path("config.yaml").write_text(yaml.safe_dump(kept))

    def edit(self, path, old, new):
        text = Path(path).read_text()
        assert old in text
        Path(path).write_text(text.replace(old, new, 1))

    def plan(self, **changes):
        return open_study(yaml.safe_load(Path("config.yaml").read_text()) | changes, DRY_RUN)

    def build(self, **changes):
        """Do what Snakemake would up to the tables, but in this process. Counts jobs by step."""
        study, done = self.plan(**changes), Counter()
        store_plan(study, DRY_RUN)
        study.work.write_plan(study.survey.as_dict(), study.calls)

        def need(job):
            if not os.path.exists(study.receipt(job)):
                for earlier in study.calls[job].after:
                    need(earlier)
                run_job(*load_job(study.config.results, job, 1))
                done[study.calls[job].step] += 1

        need(study.steps["tables"].digests[0])
        return dict(done)

    def snakemake(self, *options, fault="", fails=False, snakefile=WORKFLOW_HOME / "Snakefile"):
        """Run Snakemake itself. `.jobs` of the outcome counts the finished jobs by rule."""
        command = [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *options]
        paths = [str(Path(__file__).with_name("faults")), os.environ.get("PYTHONPATH")]
        faults = {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "FAULT": fault}
        done = subprocess.run(
            command,
            env=os.environ | (faults if fault else {}),
            capture_output=True,
            text=True,
            start_new_session=True,
            timeout=900,
        )
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        done.jobs = dict(Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", done.stderr)))
        done.errors = re.findall(r"(?m)^error: (.*)", done.stderr)
        return done

    def run(self, *options, **expectations):
        arguments = "--configfile", "config.yaml", "--cores", "2", *options
        return self.snakemake(*arguments, **expectations)

    def tables(self, folder="results"):
        results = Results(folder)
        tables = {name: results.table(name) for name in ("motifs", "experiments", "genes")}
        return tables | {"pairs": pl.read_parquet(Path(folder, "pairs"), hive_partitioning=True)}

    def assert_as_if_fresh(self, folder="results"):
        """The tables equal those of one undisturbed run, in other batches and on one thread."""
        shutil.rmtree("fresh", ignore_errors=True)
        self.build(results="fresh", batch_sizes={"chipseq": 3, "selex": 3, "pbm": 3})
        fresh = self.tables("fresh")
        for name, table in self.tables(folder).items():
            assert_frame_equal(table, fresh[name], check_exact=True)


@pytest.fixture(scope="session")
def unrun(tmp_path_factory):
    """The example's 8 experiments, a batch an assay, against a collection of 6 motifs."""
    folder = tmp_path_factory.mktemp("unrun")
    init_study(folder)
    motifs = read_motifs(folder / "example/motifs.meme")
    write_motifs(motifs[:6], folder / "own.meme")
    write_motifs(motifs[6:9], folder / "other.meme")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Lab().configure(motifs={"own": "own.meme"})
    return folder


@pytest.fixture(scope="session")
def built(unrun, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    shutil.copytree(unrun, folder, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Lab().build()
    return folder


def lab_in(source, folder, monkeypatch):
    shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)
    monkeypatch.chdir(folder)
    return Lab()


@pytest.fixture
def new_lab(unrun, tmp_path, monkeypatch):
    return lab_in(unrun, tmp_path, monkeypatch)


@pytest.fixture
def lab(built, tmp_path, monkeypatch):
    """The study, with its tables written."""
    return lab_in(built, tmp_path, monkeypatch)


@pytest.fixture
def example_lab(example, tmp_path, monkeypatch):
    """The example, run to its end."""
    return lab_in(example, tmp_path, monkeypatch)
