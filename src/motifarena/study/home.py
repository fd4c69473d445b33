"""Where the workflow's own files are."""

import shlex
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

WORKFLOW_HOME = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
"""Holds the Snakefile, workflow/, config/, profiles/ and envs/: in a wheel, or in a checkout."""

SNAKEFILE = str(WORKFLOW_HOME / "workflow" / "Snakefile")
ENVIRONMENT = str(WORKFLOW_HOME / "envs" / "motifarena.yaml")
MOTIFARENA = f"{shlex.quote(sys.executable)} -P -m motifarena"
"""The command, in the Python that runs Snakemake, which need not be on the PATH."""
EXAMPLE_GENOME = "example/genome.fa"
