"""Builds the Cython extensions; pyproject.toml holds the rest."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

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

setup(ext_modules=cythonize(extensions, compiler_directives=directives))
