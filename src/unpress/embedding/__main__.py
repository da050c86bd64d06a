"""`python -m unpress.embedding FOLDER` builds the shared library, bound to this Python and its packages."""

import argparse
import os
import re
import shutil
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

HERE: Final = Path(__file__).resolve().parent
SUFFIX: Final = ".dylib" if sys.platform == "darwin" else ".so"
LIBRARY: Final = "libunpress" + SUFFIX
TYPE_DEFINITION: Final = re.compile(r"typedef struct \{.*?\} \w+;", re.DOTALL)
PRIVATE_DECLARATIONS: Final = """
    void *calloc(size_t, size_t);
    extern "Python" unpress_result *convert_in_python(const void *, size_t, const char *);
"""
START_UP: Final = """
import sys
if {root!r} not in sys.path:  # a checkout, not an installed package
    sys.path.insert(0, {root!r})
from _unpress_library import ffi, lib
from unpress.embedding.calls import register
register(ffi, lib)
"""


def main() -> None:
    parser = argparse.ArgumentParser("python -m unpress.embedding", description="Build unpress's C library.")
    parser.add_argument("folder", type=Path, help=f"where to put unpress.h and {LIBRARY}")
    folder = parser.parse_args().folder
    if os.name != "posix":
        sys.exit("error: the C library builds on Linux and macOS only")
    if not (find_spec("cffi") and find_spec("setuptools")):
        sys.exit('error: the build needs cffi and setuptools: pip install ".[c]"')
    from cffi import VerificationError

    try:
        build(folder)
    except VerificationError as error:
        sys.exit(f"error: the build needs a C compiler and Python's headers: {error}")
    except OSError as error:
        sys.exit(f"error: {error}")
    print(folder / "unpress.h", folder / LIBRARY, sep="\n")


def build(folder: Path) -> None:
    import cffi

    folder.mkdir(parents=True, exist_ok=True)
    types = TYPE_DEFINITION.findall((HERE / "unpress.h").read_text("utf-8"))
    builder = cffi.FFI()
    builder.cdef("\n".join(types) + PRIVATE_DECLARATIONS)
    builder.set_source("_unpress_library", (HERE / "library.c").read_text("utf-8"), **_compiler_options())
    builder.embedding_init_code(START_UP.format(root=str(HERE.parent.parent)))
    with tempfile.TemporaryDirectory(dir=folder) as work:
        # By renaming, since writing into a library would crash the programs that have it loaded.
        os.replace(builder.compile(work, target=LIBRARY), folder / LIBRARY)
    shutil.copyfile(HERE / "unpress.h", folder / "unpress.h")


def _compiler_options() -> dict[str, Any]:
    python = _python_library()
    own_name = f"-install_name,@rpath/{LIBRARY}" if sys.platform == "darwin" else f"-soname,{LIBRARY}"
    return {
        "include_dirs": [str(HERE)],
        "library_dirs": [str(python.parent)],
        "libraries": ["dl", "pthread"],
        "extra_link_args": [f"-Wl,-rpath,{python.parent}", f"-Wl,{own_name}"],
        "define_macros": [
            ("PYTHON_PROGRAM", _c_string(sys.executable)),
            ("PYTHON_LIBRARY", _c_string(str(python))),
            ("_CFFI_NO_LIMITED_API", None),
        ],
    }


def _python_library() -> Path:
    name = f"libpython{sysconfig.get_config_var('LDVERSION')}{SUFFIX}"
    for folder in (sysconfig.get_config_var("LIBDIR"), Path(sys.base_prefix, "lib")):
        if Path(folder, name).exists():
            return Path(folder, name)
    raise FileNotFoundError(f"this Python has no {name}; install its development package, or use one from uv")


def _c_string(path: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"'


if __name__ == "__main__":
    main()
