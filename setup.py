"""Builds the Cython extensions and bundles the workflow; pyproject.toml holds the rest."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.modified import newer_group

KERNELS = Path("src/motifarena/kernels")

# No -march: kernels/backends.h compiles each loop per instruction set and picks at run time.
# No fused multiply-add: every instruction set then rounds alike, so nodes agree to the bit.
extensions = [
    Extension(
        f"motifarena.kernels.{source.stem}",
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=[str(header) for header in (*KERNELS.glob("*.h"), *KERNELS.glob("*.pxd"))],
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


class BuildKernels(build_ext):
    """Runs Cython only when compiling, which an sdist and the metadata do not need."""

    def build_extensions(self):
        self.parallel = os.cpu_count()
        if self.editable_mode:
            self.extensions = list(filter(self.is_outdated, self.extensions))
        translated = cythonize(
            self.extensions, compiler_directives=directives, nthreads=self.parallel
        )
        sources = {extension.name: extension.sources for extension in translated}
        for extension in self.extensions:
            extension.sources = sources[extension.name]
        super().build_extensions()

    def is_outdated(self, extension):
        built = Path("src", self.get_ext_filename(extension.name))
        return newer_group([__file__, *extension.sources, *extension.depends], built)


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


if __name__ == "__main__":
    setup(
        ext_modules=extensions,
        cmdclass={"build_ext": BuildKernels, "build_py": BuildWithWorkflow},
    )
