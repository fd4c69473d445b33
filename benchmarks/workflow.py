"""The workflow's own costs: planning, and each command on the example and the real study."""

import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks.motif_sets import paper_motifs, resampled
from benchmarks.rehearsal import EXPERIMENTS, write_study
from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena.io.motifs.write import write_motifs
from motifarena.wording import counted


def describe(cost):
    return f"{cost.wall:.1f} s, {cost.cpu:.1f} CPU-s, {cost.megabytes:,.0f} MB"


def snakemake_floor(folder, jobs):
    """Snakemake's own time to plan as many jobs with no inputs."""
    (folder / "Floor").write_text(
        f'rule all:\n    input: expand("{{n}}.out", n=range({jobs}))\n'
        'rule one:\n    output: "{n}.out"\n    shell: "touch {output}"\n'
    )
    command = [sys.executable, "-m", "snakemake", "--snakefile", "Floor", "--dry-run"]
    cost = time_call(lambda: subprocess.run(command, cwd=folder, capture_output=True), 1)
    return f"{cost.wall:.1f} s for Snakemake to plan {jobs:,} bare jobs"


def planning(folder, scale):
    """Planning opens no data, so the files are empty. SELEX cycles are found by a glob."""
    (folder / "data").mkdir(parents=True)
    (folder / "genome.fa").touch()
    rows = []
    for assay, count in EXPERIMENTS.items():
        for number in range(count * scale):
            name = f"{assay}{number}"
            for cycle in range(4 if assay == "selex" else 1):
                (folder / "data" / f"{name}_{cycle}").touch()
            rows.append((name, assay, "CTCF", f"data/{name}_{'*' if assay == 'selex' else 0}"))
    write_study(folder, rows)
    cost = time_command("run", "config.yaml", "--dry-run", cwd=folder)
    row(f"Plan {len(rows):,} experiments", describe(cost), snakemake_floor(folder, 300 * scale))
    cost = time_command("check", "config.yaml", "--quick", cwd=folder)
    row(f"`check --quick`, {len(rows):,} experiments, 4,972 motifs", describe(cost))


def example(folder):
    row("`--help`", describe(time_command("--help")), "target 0.3 s")
    row("`init`", describe(time_command("init", folder)))
    row("`check`, the example", describe(time_command("check", "config.yaml", cwd=folder)))
    row(
        "`run`, the example",
        describe(time_command("run", "config.yaml", cwd=folder)),
        "target 60 s",
    )
    cost = time_command("run", "config.yaml", cwd=folder)
    row("`run`, with nothing to do", describe(cost), snakemake_floor(folder, 1))
    row("`clean`", describe(time_command("clean", cwd=folder)))


def on_real_study(command, folder, **changes):
    """Its paths start at the project's root."""
    config = yaml.safe_load((SHARED / "study.yaml").read_text()) | {"results": str(folder)}
    path = folder.with_suffix(".yaml")
    path.write_text(yaml.safe_dump(config | changes))
    return describe(time_command(command, path, cwd=Path(__file__).parents[1]))


def real_study(scratch):
    for command in ("check", "run"):
        cost = on_real_study(command, scratch / "real")
        row(f"`{command}`, 35 real experiments × 4,972 motifs", cost)
    for count in (1, 10, 50_000):
        path = scratch / f"{count}.meme"
        write_motifs(resampled(paper_motifs(), count), path)
        cost = on_real_study("run", scratch / str(count), motifs={"simulated": str(path)})
        row(f"`run`, 35 real experiments × {counted(count, 'simulated motif')}", cost)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        example(Path(scratch, "example"))
        for scale in (1, 10):
            planning(Path(scratch, f"plan{scale}"), scale)
        real_study(Path(scratch))


if __name__ == "__main__":
    main()
