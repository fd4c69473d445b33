"""Where the workflow's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

WORKFLOW_HOME = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[1]
"""Holds the Snakefile, workflow/, config/, profiles/ and envs/: in a wheel, or in a checkout."""

ENVIRONMENT = str(WORKFLOW_HOME / "envs" / "motifarena.yaml")
EXAMPLE_GENOME = "example/genome.fa"
