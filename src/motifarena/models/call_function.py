"""Score a FASTA file with a user's function: FILE.py:NAME FASTA SCORES EXPERIMENT GENE.

It runs as a script in the model's own environment, so it needs only Python's standard library.
"""

import inspect
import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any


def call(function: Any, sequences: "list[str]", **context: str) -> Any:
    """A function is told the `experiment` and the `gene` if it has arguments of those names."""
    wanted = inspect.signature(function).parameters
    return function(sequences, **{key: value for key, value in context.items() if key in wanted})


def _load(source: str) -> Any:
    if not source.endswith(".py"):
        sys.path[0] = os.getcwd()
        return import_module(source)
    sys.path[0] = os.path.dirname(os.path.abspath(source))
    spec = spec_from_file_location(os.path.basename(source)[:-3], source)
    assert spec
    assert spec.loader
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return module


def _main(target: str, fasta: str, output: str, experiment: str, gene: str) -> None:
    source, _, name = target.rpartition(":")
    with open(fasta, encoding="ascii") as stream:
        sequences = stream.read().splitlines()[1::2]
    scores = call(getattr(_load(source), name), sequences, experiment=experiment, gene=gene)
    if hasattr(scores, "squeeze") and hasattr(scores, "tolist") and len(sequences) > 1:
        scores = scores.squeeze().tolist()
    with open(output, "w", encoding="ascii") as stream:
        stream.writelines(f"{float(score)!r}\n" for score in scores)


if __name__ == "__main__":
    _main(*sys.argv[1:])
