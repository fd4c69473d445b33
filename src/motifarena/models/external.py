"""Models that are not ours: a Python function, a command, and scores that were made elsewhere.

Each sees every distinct sequence once, under an ID that is a hash of the sequence and in the order
of those IDs. So neither tells a positive from a control, and a score cannot go to another sequence.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.arrays import Floats
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.io.files import StrPath, atomic
from motifarena.io.scores import read_scores
from motifarena.models import call_function

_PLACEHOLDER = re.compile(r"""(?<!\$)(["']?)\{(fasta|scores|experiment|gene|threads)\}\1""")


def identified(sequences: Sequences) -> pl.DataFrame:
    """The `id` and the `sequence` of each."""
    texts = sequences.strings()
    ids = ["s" + blake2b(text.encode(), digest_size=8).hexdigest() for text in texts]
    return pl.DataFrame({"id": ids, "sequence": texts}, {"id": pl.String, "sequence": pl.String})


def blinded(listed: pl.DataFrame) -> pl.DataFrame:
    """Each of `identified` sequences once, in an order that says nothing of where it came from."""
    return listed.unique("id").sort("id")


def write_fasta(listed: pl.DataFrame, path: StrPath) -> None:
    records = listed.select(header=">" + pl.col("id"), sequence="sequence")
    with atomic(path) as partial, partial.open("wb") as stream:
        records.write_csv(stream, separator="\n", include_header=False, quote_style="never")


class External:
    """A `Function` of ours, which raises an `InputError` if the model fails."""

    def __call__(self, sequences: Sequences) -> Floats:
        listed = identified(sequences)
        scored = self.scored(blinded(listed))
        return listed.join(scored, "id", maintain_order="left")["score"].to_numpy(writable=True)

    def scored(self, listed: pl.DataFrame) -> pl.DataFrame:
        """The `id` and `score` of `blinded` sequences."""
        scores = self._score(listed)
        if scores.shape != (len(listed),):
            given = " by ".join(f"{size:,}" for size in scores.shape or (1,))
            raise InputError(f"it gave {given} scores for {len(listed):,} sequences")
        # Minus infinity is the logarithm of no affinity at all.
        if (wrong := ~(scores < np.inf)).any():
            first = listed["id"][int(wrong.argmax())]
            raise InputError(
                f"{wrong.sum():,} of its scores are NaN, empty or infinite, as {first}'s"
            )
        return listed.select("id", score=scores)

    def _score(self, listed: pl.DataFrame) -> Floats:
        raise NotImplementedError


@dataclass(frozen=True)
class PythonFunction(External):
    """From a list of strings to a score for each, called in this process."""

    function: Callable[..., Any]
    context: Mapping[str, str]

    def _score(self, listed: pl.DataFrame) -> Floats:
        try:
            scores = call_function.call(self.function, listed["sequence"].to_list(), **self.context)
            given = np.asarray(list(scores) if hasattr(scores, "__next__") else scores, np.float64)
        except (Exception, SystemExit) as error:
            raise InputError(f"{type(error).__name__}: {error}") from error
        return given[:, 0] if given.shape[1:] == (1,) else given


@dataclass(frozen=True)
class Imported(External):
    """Scores by `id`, as `read_scores` gives them."""

    table: pl.DataFrame

    def _score(self, listed: pl.DataFrame) -> Floats:
        if self.table["id"].has_nulls():
            raise InputError("its scores need the IDs that `motifarena export` gives")
        given = self.table.join(listed, "id", "semi").select("id", "score").unique()
        for twice in given.filter(pl.col("id").is_duplicated())["id"].sort()[:1]:
            raise InputError(f"it gives {twice} two scores: say in a column which `experiment`'s")
        if len(missing := listed.join(given, "id", "anti", maintain_order="left")):
            raise InputError(
                f"it has no score for {len(missing):,} of the {len(listed):,} sequences, such as "
                f"{missing['id'][0]}: it must score these very sequences, and all of them"
            )
        return listed.join(given, "id", maintain_order="left")["score"].to_numpy()


@dataclass(frozen=True)
class Command(External):
    """A line for Bash, which reads `{fasta}` or its input, and writes `{scores}` or its output."""

    line: str
    context: Mapping[str, str]
    """Its `experiment`, `gene` and `threads`."""

    @classmethod
    def calling(cls, target: str, context: Mapping[str, str], python: str = "") -> "Command":
        """Of `FILE.py:FUNCTION`, in a process of its own so that no crash takes ours along."""
        words = shlex.join([python or sys.executable, call_function.__file__, target])
        return cls(words + " {fasta} {scores} {experiment} {gene}", context)

    def _score(self, listed: pl.DataFrame) -> Floats:
        with tempfile.TemporaryDirectory() as folder:
            fasta, output = Path(folder, "sequences.fa"), Path(folder, "scores.tsv")
            write_fasta(listed, fasta)
            self._run(fasta, output)
            if not output.exists() or not output.stat().st_size:
                raise InputError("it gave no scores")
            try:
                table = read_scores(output)
            except InputError as error:
                raise InputError(str(error).replace(str(output), "its output")) from None
        if table["id"].has_nulls():
            return table["score"].to_numpy()
        return Imported(table)._score(listed)

    def _run(self, fasta: Path, output: Path) -> None:
        values = {**self.context, "fasta": str(fasta), "scores": str(output)}

        def filled(found: re.Match[str]) -> str:
            """What Bash would take for more than text reaches it only through a variable."""
            quote, key = found.groups()
            is_plain = shlex.quote(values[key]) == values[key]
            return quote + values[key] + quote if is_plain else f'"$MOTIFARENA_{key.upper()}"'

        line = _PLACEHOLDER.sub(filled, self.line)
        variables = os.environ | {f"MOTIFARENA_{key.upper()}": text for key, text in values.items()}
        printed = output.with_name("printed") if "{scores}" in self.line else output
        with fasta.open("rb") as stdin, printed.open("wb") as stdout:
            arguments = ["bash", "-e", "-o", "pipefail", "-c", line]
            done = subprocess.run(
                arguments, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=variables
            )
        said = done.stderr.decode(errors="replace").strip()
        if done.returncode:
            error = InputError(
                f"it ended with status {done.returncode}"
                + "".join(f": {last[:300]}" for last in said.splitlines()[-1:])
            )
            error.add_note(said)
            raise error
