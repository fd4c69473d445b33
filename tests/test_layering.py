"""Imports run one way, as docs/architecture.md says."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import motifarena
from motifarena.study.stages import FURTHER_STAGES

SOURCE = Path(motifarena.__file__).parent
# The motif type and the sequence encoding lie below the rest of their packages: kernels take them.
TYPES = {
    "models.motif",
    "models.dinucleotide",
    "models.properties",
    "genomics.sequences",
    "results.versions",
}
STAGES = ["reads", "selection", *FURTHER_STAGES]
LAYERS = [
    {path.stem for path in SOURCE.glob("*.py")} - {"merge"} | TYPES,
    {"kernels", "io"},
    {"genomics", "models"},
    {"metrics"},
    {"assays", "results", "de_novo"},
    {"study"},
    {"report"},
    set(STAGES),
    {"merge"},
    {"cli"},
]
HEIGHTS = {name: height for height, layer in enumerate(LAYERS) for name in layer}


def modules_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def unit_of(parts):
    module = ".".join(parts[:2])
    return module if module in TYPES else parts[0]


@pytest.fixture(scope="module")
def imports():
    """For each package and top-level module, the others that it imports, even in a function."""
    found = defaultdict(set)
    for path in SOURCE.rglob("*.py"):
        own = unit_of(path.relative_to(SOURCE).with_suffix("").parts)
        names = [name for name in modules_imported_by(path) if name.startswith("motifarena.")]
        found[own] |= {unit_of(name.split(".")[1:]) for name in names} - {own, "__version__"}
    del found["__main__"]
    return found


def test_no_package_imports_a_higher_one(imports):
    pairs = [(own, other) for own, others in imports.items() for other in others]
    assert [pair for pair in pairs if HEIGHTS[pair[0]] < HEIGHTS[pair[1]]] == []


def test_metrics_know_no_model(imports):
    assert imports["metrics"] <= {"arrays", "kernels"}


def test_there_is_no_cycle(imports):
    assert list(TopologicalSorter(imports).static_order())[-1] == "cli"


@pytest.mark.parametrize("stage", STAGES)
def test_stages_do_not_import_each_other(imports, stage):
    assert imports[stage].isdisjoint(STAGES)
