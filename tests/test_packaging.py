"""What users install: the wheel, and the lists of what it needs."""

import ast
import os
import shutil
import site
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from motifarena.results.folder import Results
from motifarena.study.home import PACKAGE

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SHIPPED = ("config", "envs", "profiles", "workflow")


def requirements(*extras):
    lines = PROJECT["dependencies"] + [
        line for extra in extras for line in PROJECT["optional-dependencies"][extra]
    ]
    return versions(lines)


def versions(lines):
    found = {canonicalize_name(each.name): each.specifier for each in map(Requirement, lines)}
    assert len(found) == len(lines), "one is listed twice"
    return found


def test_the_conda_environment_has_the_packages_dependencies():
    *conda, pip = yaml.safe_load((ROOT / "envs/motifarena.yaml").read_text())["dependencies"]
    listed = versions([line.removeprefix("python-") for line in conda + pip["pip"]])
    for tool in ("python", "pip", "c-compiler", "cython", "setuptools"):
        del listed[tool]
    assert listed == requirements("reads", "modisco")


def test_all_that_is_imported_is_listed():
    imported = set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or each.name for each in node.names]
                imported |= {name.split(".")[0] for name in names}
    providers, listed = packages_distributions(), requirements("reads", "modisco")
    # Pydantic pins its core, and which of the last two there is depends on the Python.
    exempt = {*sys.stdlib_module_names, "motifarena", "pydantic_core", "backports", "compression"}
    for module in imported - exempt:
        assert listed.keys() & set(map(canonicalize_name, providers.get(module, [module]))), module


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def files_in(folder):
    """Each one's name and whether it is executable, less what building and running leave."""
    return {
        (str(path.relative_to(folder)), os.access(path, os.X_OK))
        for path in folder.rglob("*")
        if path.is_file() and path.suffix not in {".c", ".pyc", ".so"}
    }


def build_wheel(folder):
    """By way of the sdist. The kernels take minutes to compile, so it is given those in use."""
    checkout, build = folder / "checkout", (sys.executable, "-m", "build", "--no-isolation")
    for name in ("src/motifarena", *SHIPPED):
        shutil.copytree(ROOT / name, checkout / name)
    for path in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy(path, checkout)
    run(*build, "--sdist", cwd=checkout)
    run("tar", "xf", *checkout.glob("dist/*.tar.gz"), cwd=folder)
    (source,) = folder.glob("motifarena-*")
    assert files_in(source / "src/motifarena") == files_in(ROOT / "src/motifarena")

    run(sys.executable, "setup.py", "build_py", cwd=source)
    for kernel in PACKAGE.glob("kernels/*.so"):
        shutil.copy(kernel, *source.glob("build/lib*/motifarena/kernels"))
    run(*build, "--wheel", "--config-setting=--build-option=--skip-build", cwd=source)
    return next(source.glob("dist/*.whl"))


def test_a_wheel_runs_the_example_outside_the_checkout(tmp_path):
    wheel, venv = build_wheel(tmp_path), tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    pip = sys.executable, "-m", "pip", "--python", venv / "bin/python"
    run(*pip, "install", "--no-deps", "--no-index", wheel, cwd=tmp_path)
    (installed,) = venv.glob("lib/python*/site-packages/motifarena")
    # This lends the dependencies alone: an editable install's own .pth file is not followed.
    (installed.parent / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    for folder in SHIPPED:
        assert files_in(installed / "bundle" / folder) == files_in(ROOT / folder)
    absent = files_in(ROOT / "src/motifarena") - files_in(installed)
    assert {Path(name).suffix for name, _ in absent} <= {".h", ".pxd", ".pyx"}

    (study := tmp_path / "study").mkdir()
    run(venv / "bin/motifarena", "init", cwd=study)
    run(venv / "bin/motifarena", "run", "config.yaml", "--cores", "2", cwd=study)
    genes = Results(study / "results").table("library")["gene"]
    assert sorted(genes) == ["CTCF", "GATA3", "MAX", "SRF"]
    assert (study / "results/report.html").is_file()
