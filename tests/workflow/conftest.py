"""A small simulated study that tests edit, and run through Snakemake."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import polars as pl
import pytest
import yaml
from polars.testing import assert_frame_equal

from motifarena import SNAKEFILE, read_motifs
from motifarena.io.motifs.write import write_motifs
from motifarena.results.folder import Results
from motifarena.selection import rescoring
from motifarena.study import assemble, best_sites, contestants, preparing, scoring
from motifarena.study.entry import open_study
from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.launch import SNAKEMAKE
from motifarena.study.presets import init_study
from motifarena.study.running import run_job
from motifarena.study.tiles import plan_tiles

TABLES = "results/experiments.parquet"


class Lab:
    """The study in the working directory."""

    snakefile = SNAKEFILE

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
        values = yaml.safe_load(Path("config.yaml").read_text()) | changes
        return open_study(values, ["config.yaml"], WORKFLOW_HOME)

    def build(self, **changes):
        """Run Snakemake up to the tables, with a changed config. Counts the jobs by rule."""
        self.configure(**changes)
        return self.run(TABLES).jobs

    def build_here(self, **changes):
        """Every job up to the tables, in this process and whether or not it has been done."""
        study = self.plan(**changes)
        collections, motifs, batches, tables = plan_tiles(study)
        comparing = study.step("differences")
        study.finish_planning()

        def do(step, job, *inputs, output=None):
            paths = [Path(each) for each in inputs]
            run_job(step, Path(job.settings_file), paths, Path(output or job.path), 1)
            return output or job.path

        def table(step, job, *inputs):
            return do(step, job, *inputs, output=f"{job.path}.parquet")

        read = [table(scoring.read_collection, job) for job in collections]
        for job in study.jobs.values():
            if job.name.startswith("work/genomes/"):
                do(preparing.index, job)
            elif job.name.startswith("work/best_sites/"):
                do(best_sites.run, job)
        for batch in batches:
            prepared = do(preparing.prepare, batch.prepared)
            for tile, collection in zip(batch.tiles, read, strict=True):
                table(scoring.score, tile, collection, prepared)
            for tile in batch.model_tiles:
                if running := tile.settings["scores"]:
                    do(contestants.run_program, study.jobs[running], prepared)
                table(contestants.score, tile, prepared)
        do(assemble.run, tables, table(scoring.annotate, motifs, *read), output=study.results)
        do(rescoring.run, comparing, output=study.results)

    def snakemake(self, *options, fault="", fails=False, snakefile=WORKFLOW_HOME / "Snakefile"):
        """Run Snakemake itself. `.jobs` of the outcome counts the finished jobs by rule."""
        command = [sys.executable, "-c", SNAKEMAKE, "--snakefile", snakefile, *options]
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
        done.errors = list(dict.fromkeys(re.findall(r"(?m)^error: (.*)", done.stderr)))
        return done

    def run(self, *options, **expectations):
        arguments = *options, "--configfile", "config.yaml", "--cores", "2"
        return self.snakemake(*arguments, **expectations)

    def tables(self, folder="results"):
        results = Results(folder)
        tables = {name: results.table(name) for name in ("motifs", "experiments", "genes")}
        return tables | {"pairs": pl.read_parquet(Path(folder, "pairs"), hive_partitioning=True)}

    def assert_as_if_fresh(self, folder="results"):
        """The tables equal those of one undisturbed run, in other batches and on one thread."""
        shutil.rmtree("fresh", ignore_errors=True)
        self.build_here(results="fresh", batch_sizes={"chipseq": 3, "selex": 3, "pbm": 3})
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
def built(unrun, made_once):
    return made_once("built", partial(run_copy, unrun, Lab.build))


def run_copy(source, run, folder):
    with pytest.MonkeyPatch.context() as patch:
        run(lab_in(source, folder, patch))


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


@pytest.fixture(scope="session")
def finished(built, made_once):
    return made_once("finished", partial(run_copy, built, Lab.run))


@pytest.fixture
def finished_lab(finished, tmp_path, monkeypatch):
    """The study, run to its end."""
    return lab_in(finished, tmp_path, monkeypatch)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves the test's folder on loopback, and notes each request."""
    monkeypatch.setenv("MOTIFARENA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            self.server.requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
