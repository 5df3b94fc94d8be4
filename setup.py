"""Compiles the kernels. Without a C compiler the package installs all the same, and runs on their plain form."""

import os
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

KERNELS = Path("scrapy_autoextract/extraction/kernels/compiled")
# "0" compiles nothing, and "1" makes a failure to compile an error.
WANTED = os.environ.get("AUTOEXTRACT_COMPILED")


class OptionalBuild(build_ext):
    """Builds every extension or none."""

    def run(self) -> None:
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            if WANTED == "1":
                raise
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []
            self.warn(f"installing without the compiled code, which is slower: {error}")


def extensions() -> list[Extension]:
    if WANTED == "0" or sys.implementation.name != "cpython":
        return []
    import lxml
    import numpy
    from Cython.Build import cythonize

    modules = [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            include_dirs=[numpy.get_include(), *lxml.get_include()],
            define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
            extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0"],
        )
        for source in sorted(KERNELS.glob("*.pyx"))
    ]
    return cythonize(
        modules, build_dir="build/cython", compiler_directives={"language_level": 3, "cdivision": True}
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": OptionalBuild})
