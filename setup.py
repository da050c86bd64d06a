"""Compiles the hot modules with mypyc. Editable installs, and machines with no C compiler, stay interpreted."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE = Path("src/unpress")
BINARY_COMMANDS = {"bdist_wheel", "build_ext"}
GCC_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds unlike the interpreter, which could flip a threshold
    "-Wno-error",  # a newer compiler's warning about generated code is no reason to fail an install
    "-Wno-misleading-indentation",  # this check rereads the generated source for minutes
    "--param=max-inline-insns-auto=120",  # or the error paths keep even one-line functions from being inlined
    "--param=early-inlining-insns=30",
    "-fno-plt",
    "-flto=auto",  # the engine is one big C file, and this spreads its code generation over the cores
]


def hot_modules() -> list[str]:
    """Each package lists the modules to compile in its own `compiled.txt`, as glob patterns."""
    paths = {
        path
        for listing in PACKAGE.rglob("compiled.txt")
        for pattern in listing.read_text("utf-8").split()
        for path in listing.parent.glob(pattern)
    }
    return sorted(path.as_posix() for path in paths if path.name != "__init__.py")


def can_compile() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
        command = Distribution({"ext_modules": [Extension("probe", [str(source)])]}).get_command_obj(
            "build_ext"
        )
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        try:
            command.run()
        except (CCompilerError, ExecError, PlatformError, OSError):
            print(
                "unpress: no C compiler or Python headers, so the engine stays interpreted", file=sys.stderr
            )
            return False
    return True


def extensions() -> list[Extension]:
    if not BINARY_COMMANDS.intersection(sys.argv) or not can_compile():
        return []
    from mypyc.build import mypycify

    # The build environment holds no run-time dependency, so their types are unknown here.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    modules: list[Extension] = mypycify(
        [*flags, *hot_modules()], opt_level="2", debug_level="0", group_name="unpress._engine"
    )
    if os.name != "nt":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *GCC_FLAGS]
            module.extra_link_args = [*module.extra_link_args, *GCC_FLAGS, "-O2"]
    return modules


setup(ext_modules=extensions())
