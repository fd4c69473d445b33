"""Builds the Cython extensions and bundles the workflow; pyproject.toml holds the rest."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

KERNELS = Path("src/motifarena/kernels")

# No -march: kernels/backends.h compiles each loop per instruction set and picks at run time.
# No fused multiply-add: every instruction set then rounds alike, so nodes agree to the bit.
extensions = [
    Extension(
        f"motifarena.kernels.{source.stem}",
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=[str(header) for header in KERNELS.glob("*.h")],
        extra_compile_args=["-O3", "-g0", "-ffp-contract=off"],
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]

directives = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
}


class BuildWithWorkflow(build_py):
    """Copies the workflow into the package, so that `motifarena run` works anywhere."""

    def run(self):
        super().run()
        if self.editable_mode:
            return
        bundle = Path(self.build_lib, "motifarena", "bundle")
        shutil.rmtree(bundle, ignore_errors=True)
        for folder in ("config", "envs", "profiles", "workflow"):
            shutil.copytree(folder, bundle / folder)
        shutil.copy("Snakefile", bundle)


setup(
    ext_modules=cythonize(extensions, compiler_directives=directives),
    options={"build_ext": {"parallel": os.cpu_count()}},
    cmdclass={"build_py": BuildWithWorkflow},
)
