"""An entry of the config's `models` section."""

import os
import re
import shlex
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Self

from pydantic import Field, model_validator

from motifarena.settings import Settings, Sources, Text

_KINDS = "files", "function", "command", "scores"
_YAML = ".yaml", ".yml"


class ModelEntry(Settings):
    """A contestant. It has one of the first four keys; a bare path stands for `files`."""

    files: Sources | None = None
    """Forests and ensembles (`.npz`), or matrices such as `.dpwm`: a file, folder, glob or list."""
    function: str | None = Field(default=None, pattern=r"^.+:\w+$")
    """`FILE.py:NAME` or `MODULE:NAME`, from a list of sequences to a score for each."""
    command: Text | None = None
    """A line for Bash, from the sequences in `{fasta}` to a table or list in `{scores}`."""
    scores: Sources | None = None
    """Tables of `id`, `score` and optionally `experiment`, for the sequences of `export`."""
    trained: bool | None = None
    """Whether it has learnt from this study, so that only the held-out part may test it. It must be
    given, except for `files`: there it is true for `.npz`, and false for matrices."""
    genes: Sources | None = None
    """Those that it stands for; else its file's factor, or the genes of each experiment."""
    experiments: Sources | None = None
    """The names, or patterns such as `CTCF_*`, of the only experiments that it scores."""
    needs: Sources | None = None
    """Further files, such as weights, whose change makes a function or command run again."""
    conda: Text | None = None
    """The environment of a function or command, as a YAML file or a name."""
    threads: int = Field(default=1, ge=1)
    """Of each job of a function or command."""
    resources: dict[str, int | str] = Field(default_factory=dict)
    """Snakemake's resources for those jobs, such as `mem_mb`, `runtime` and `gpu`."""

    @model_validator(mode="after")
    def check_keys(self) -> Self:
        if sum(getattr(self, key) is not None for key in _KINDS) != 1:
            raise ValueError(f"needs exactly one of the keys {', '.join(_KINDS)}")
        if self.trained is None and not self.files:
            raise ValueError(
                "needs `trained: true` if it has learnt from this study's experiments, "
                "or else `trained: false`"
            )
        if not self.is_program and (self.needs or self.conda or self.resources or self.threads > 1):
            raise ValueError("needs, conda, threads and resources are for a function or a command")
        return self

    @property
    def kind(self) -> str:
        return next(key for key in _KINDS if getattr(self, key))

    @property
    def is_program(self) -> bool:
        return bool(self.function or self.command)

    @property
    def sources(self) -> list[str]:
        """What must exist for it to score."""
        script = (self.function or "").rpartition(":")[0]
        own = [script] if script.endswith(".py") else []
        own += [self.conda] if self.conda and self.conda.endswith(_YAML) else []
        return [*(self.files or ()), *(self.scores or ()), *(self.needs or ()), *own]

    @property
    def environment(self) -> str | None:
        """Snakemake would look for a file beside the rule."""
        return (
            os.path.abspath(self.conda) if self.conda and self.conda.endswith(_YAML) else self.conda
        )

    def files_in_command(self) -> list[str]:
        """The words that name files, except those that it is redirected to."""
        words = shlex.shlex(self.command or "", posix=True, punctuation_chars=True)
        words.whitespace_split = True
        try:
            pairs = list(pairwise(["", *words]))
        except ValueError:  # Bash will say what is wrong with it.
            return []
        named = (re.sub(r"^-[\w-]+=", "", word) for before, word in pairs if ">" not in before)
        return list(filter(os.path.isfile, named))

    def takes(self, experiment: str) -> bool:
        patterns = self.experiments or ["*"]
        return experiment in patterns or any(fnmatchcase(experiment, each) for each in patterns)
