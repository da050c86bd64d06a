"""Compiles the hot modules with mypyc. Editable installs, and machines whose compiler fails, stay interpreted.

With UNPRESS_PROFILE_GUIDED=1 and GCC, the engine is built twice: the first build converts generated documents and
counts its branches, and the second is optimised for those counts.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path
from typing import TypeVar

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

Item = TypeVar("Item")
Result = TypeVar("Result")

PACKAGE = Path("src/unpress")
BUILD_SCRIPTS = Path("scripts/compiling")
BINARY_COMMANDS = {"bdist_wheel", "build_ext"}
COMPILER_ERRORS = (CCompilerError, ExecError, PlatformError, OSError)
IS_PROFILE_GUIDED = os.environ.get("UNPRESS_PROFILE_GUIDED") == "1"
BYTES_PER_UNIT = 3_000_000  # of generated C; larger units compile slowly, and each rereads the headers
LONGEST_COPY = 3000  # bytes of generated C, which is about three lines of Python
MOST_JOBS = 8  # a compiler takes about 400 MB
GCC_FLAGS = [
    "-O2",
    "-w",  # a newer compiler's warning about generated code is no reason to fail an install
    "-ffp-contract=off",  # a fused multiply-add rounds unlike the interpreter, which could flip a threshold
    "--param=max-inline-insns-auto=80",  # or the error paths keep even one-line functions from being inlined
    "--param=early-inlining-insns=30",
    "-fno-plt",
    "-fno-schedule-insns",  # slow to run, and of no use to a processor that reorders
]
GCC_ONLY_FLAGS = [
    "-freorder-blocks-and-partition"
]  # error paths are half of the code, and move out of the way
FUNCTION_NAME = re.compile(r"CPyDef_\w+")
FUNCTION = re.compile(r"^\w+ \*?(CPyDef_\w+)\(.*\) \{\n(?:[^}].*\n)*\}", re.MULTILINE)
ALLOCATION = re.compile(r"\((\w+) \*\)type->tp_alloc\(type, 0\)")
DEALLOCATION = re.compile(
    r"CPy_TRASHCAN_BEGIN\(self, (\w+)\)\s+(\w+)\(.*\s+.*tp_free.*\s+CPy_TRASHCAN_END\(self\)"
)
# A module's top level, and the wrappers by which Python calls a function, are a third of the generated code.
RARELY_RUN = re.compile(
    r"^(?:char|PyObject) \*?(CPyDef_\w+__top_level__|CPyInit_\w+|CPyPy_\w+)\(", re.MULTILINE
)


def compiled_modules() -> list[str]:
    """Each package lists the modules to compile in its own `compiled.txt`, as glob patterns."""
    paths = {
        path
        for listing in PACKAGE.rglob("compiled.txt")
        for pattern in listing.read_text("utf-8").split()
        for path in listing.parent.glob(pattern)
    }
    return sorted(path.as_posix() for path in paths if path.name != "__init__.py")


def stay_interpreted(cause: str) -> None:
    print(f"unpress: {cause}, so the engine stays interpreted, and is much slower", file=sys.stderr)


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
        except COMPILER_ERRORS:
            return False
    return True


def extensions() -> list[Extension]:
    """The engine, and after it one small extension for each module, which only imports that from the engine."""
    if not BINARY_COMMANDS.intersection(sys.argv):
        return []
    if not can_compile():
        stay_interpreted("there is no C compiler, or Python's headers are missing")
        return []
    from mypyc.build import mypycify

    # The build environment holds no run-time dependency, so their types are unknown here.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    try:
        return mypycify(
            [*flags, *compiled_modules()],
            opt_level="2",
            debug_level="0",
            multi_file=True,
            group_name="unpress._engine",
        )
    except SystemExit:
        stay_interpreted("mypyc failed")
        return []


def join_into_units(sources: list[str]) -> list[str]:
    """Joins mypyc's C file for each module into a few larger ones. Its other files stay apart.

    A unit also gets copies of the short functions that it calls in other units. They are inlined as with link-time
    optimisation, which takes more than twice as long.
    """
    modules = [Path(source) for source in sources if Path(source).name.startswith("__native_unpress")]
    others = [source for source in sources if Path(source) not in modules]
    codes = [""]
    for module in modules:
        if len(codes[-1]) > BYTES_PER_UNIT:
            codes.append("")
        codes[-1] += with_free_lists(module.read_text("utf-8"))
    functions = [{match[1]: match[0] for match in FUNCTION.finditer(code)} for code in codes]
    short = {name: body for own in functions for name, body in own.items() if can_be_copied(body)}
    units = [modules[0].with_name(f"unit{number}.c") for number in range(len(codes))]
    for unit, code, own in zip(units, codes, functions):
        called = set(FUNCTION_NAME.findall(code))
        called |= set(FUNCTION_NAME.findall("".join(short.get(name, "") for name in called)))
        lines = ['#include "hints.h"', "#ifdef __GNUC__"]
        lines += [f"RARELY_RUN({name})" for name in RARELY_RUN.findall(code)]
        lines += [f"COPY_TO_INLINE {short[name]}" for name in sorted((called & short.keys()) - own.keys())]
        unit.write_text("\n".join([*lines, "#endif", code]), "utf-8")
    return [*map(str, units), *others, str(BUILD_SCRIPTS / "free_lists.c")]


def with_free_lists(code: str) -> str:
    """An instance from our own memory may not go back to Python's allocator, so both ends must be found."""
    code, allocations = ALLOCATION.subn(r"NEW_INSTANCE(type, \1)", code)
    code, deallocations = DEALLOCATION.subn(r"FREE_INSTANCE(self, \1, \2)", code)
    if allocations != deallocations:
        raise CCompilerError("this version of mypyc allocates instances in an unknown way")
    return code


def can_be_copied(function: str) -> bool:
    return len(function) <= LONGEST_COPY and not re.search(r"static |_vtable|__top_level__", function)


class BuildEngine(build_ext):
    def build_extensions(self) -> None:
        engine, *stubs = self.extensions
        engine.include_dirs += ["build/unpress", str(BUILD_SCRIPTS)]
        self.force = True
        try:
            engine.sources = join_into_units(engine.sources)
            first, *others = by_package(stubs)
            self.build_stubs(first)  # alone, since MSVC finds its tools on first use
            in_parallel(self.build_stubs, others)
            self.build_engine(engine, self.train(engine) if IS_PROFILE_GUIDED else [])
        except COMPILER_ERRORS as error:
            stay_interpreted(f"the C compiler failed ({error})")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []

    def build_stubs(self, stubs: list[Extension]) -> None:
        """The modules of a package get copies of one library, which has the entry point of each."""
        code = "".join(Path(stub.sources[0]).read_text("utf-8") for stub in stubs)
        source = Path(stubs[0].sources[0]).with_name("package_stubs.c")
        source.write_text(re.sub(r".*PyInit___init__.*", "", code), "utf-8")
        self.build_extension(
            changed(stubs[0], sources=[str(source)], extra_compile_args=self.flags(["-O0", "-g0"]))
        )
        for stub in stubs[1:]:
            shutil.copy(self.get_ext_fullpath(stubs[0].name), self.get_ext_fullpath(stub.name))

    def build_engine(self, engine: Extension, profile_flags: list[str]) -> None:
        flags = self.flags([*GCC_FLAGS, *(GCC_ONLY_FLAGS if self.is_gcc() else []), *profile_flags])

        def compile_unit(source: str) -> str:
            arguments = [*engine.extra_compile_args, *flags]
            objects = self.compiler.compile(
                [source], self.build_temp, include_dirs=engine.include_dirs, extra_postargs=arguments
            )
            return objects[0]

        objects = in_parallel(compile_unit, engine.sources)
        self.build_extension(changed(engine, sources=[], extra_objects=objects, extra_link_args=flags))

    def train(self, engine: Extension) -> list[str]:
        """Builds and runs an engine that counts its branches, and returns the flags that use the counts."""
        if not self.is_gcc():
            print("unpress: a profile-guided build needs GCC, so this is an ordinary one", file=sys.stderr)
            return []
        for counts in Path(self.build_temp).rglob("*.gcda"):
            counts.unlink()
        self.build_engine(engine, ["-fprofile-generate"])
        self.run_command("build_py")
        path = [os.path.abspath(self.build_lib), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(path)}
        subprocess.run([sys.executable, "-B", BUILD_SCRIPTS / "train.py"], env=environment, check=True)
        return ["-fprofile-use", "-fprofile-partial-training", "-fprofile-correction"]

    def flags(self, gcc_flags: list[str]) -> list[str]:
        return gcc_flags if self.compiler.compiler_type == "unix" else []

    def is_gcc(self) -> bool:
        if self.compiler.compiler_type != "unix":
            return False
        macros = subprocess.check_output(
            [*self.compiler.compiler_so, "-dM", "-E", "-xc", os.devnull], text=True
        )
        return "__clang__" not in macros


def changed(extension: Extension, **changes: list[str]) -> Extension:
    other = copy(extension)
    vars(other).update(changes)
    return other


def by_package(stubs: list[Extension]) -> list[list[Extension]]:
    packages: dict[str, list[Extension]] = {}
    for stub in stubs:
        packages.setdefault(stub.name.rpartition(".")[0], []).append(stub)
    return list(packages.values())


def in_parallel(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_JOBS)) as pool:
        return list(pool.map(function, items))


def training_requirements() -> list[str]:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    return project["dependencies"] if IS_PROFILE_GUIDED else []


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildEngine}, setup_requires=training_requirements())
