import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.batch import PICTURE, notebook_with_picture

import unpress
from unpress.embedding.calls import answer

HERE = Path(__file__).parent
TABLE = "name,größe\nÅsa,3\n".encode()


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    if os.name != "posix" or not shutil.which("cc"):
        pytest.skip("needs POSIX and a C compiler")
    folder = tmp_path_factory.mktemp("library")
    subprocess.run([sys.executable, "-m", "unpress.embedding", folder], check=True)
    return folder


def compile_program(source, library, *flags):
    program = library / "program"
    flags = flags or (f"-L{library}", "-lunpress", f"-Wl,-rpath,{library}")
    command = ["cc", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{library}", source, "-o", program, *flags]
    subprocess.run(command, check=True)
    return program


def on_two_threads(program, folder, *jobs):
    arguments = []
    for index, (data, options) in enumerate(jobs):
        (folder / str(index)).write_bytes(data)
        arguments += [folder / str(index), json.dumps(options) if options else ""]
    # The host's own Python settings must not reach the library.
    ran = subprocess.run(
        [program, *arguments], env={"PYTHONHOME": str(folder)}, capture_output=True, timeout=120
    )
    assert (ran.returncode, ran.stderr) == (0, b"")
    printed, results = io.BytesIO(ran.stdout), ({}, {})
    for line in printed:
        thread, name, length = line.decode().split()
        results[int(thread)][name] = printed.read(int(length))
    return results


def test_two_threads_each_get_their_own_output_and_images(library, tmp_path):
    program = compile_program(HERE / "two_threads.c", library)
    jobs = (TABLE, {"file_name": "a.csv"}), (notebook_with_picture(), {"image_dir": "figures"})
    table, notebook = on_two_threads(program, tmp_path, *jobs)
    assert table.keys() == {"output", "details"}
    assert table["output"].decode() == unpress.convert(TABLE, file_name="a.csv").markdown
    assert json.loads(table["details"])["format"] == "csv"
    assert (notebook["media_type"], notebook["content"]) == (b"image/png", PICTURE)
    assert b"(figures/" + notebook["name"] + b")" in notebook["output"]


def test_a_library_loaded_at_run_time_gives_errors_as_results(library, tmp_path):
    (path,) = library.glob("libunpress.*")
    program = compile_program(HERE / "two_threads.c", library, f'-DLOAD_AT_RUN_TIME="{path}"', "-ldl")
    empty, large = on_two_threads(program, tmp_path, (b"", None), (TABLE, {"limits": {"max_input_size": 5}}))
    assert empty == {"error_code": b"unreadable_input", "error_message": b"the file is empty"}
    assert large["error_code"] == b"limit_exceeded"


def test_the_manual_s_example_runs(library, tmp_path):
    manual = (HERE.parent.parent / "docs" / "c-library.md").read_text("utf-8")
    (tmp_path / "example.c").write_text(re.search(r"```c\n(.*?)```", manual, re.DOTALL)[1])
    ran = subprocess.run([compile_program(tmp_path / "example.c", library)], capture_output=True, check=True)
    assert ran.stdout.decode() == unpress.convert(b"city,people\nOslo,717710\n", file_name="a.csv").markdown


def test_options_choose_the_output_format():
    result, _ = answer(TABLE, b'{"file_name": "a.csv", "format": "json"}')
    assert json.loads(result["output"])["blocks"][0]["type"] == "table"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (b"{", b"Expecting"),
        (b"\xff\xff\xff", b"decode"),
        (b"[]", b"object"),
        (b'{"colour": 1}', b"colour"),
        (b'{"limits": {"speed": 1}}', b"speed"),
        (b'{"limits": 3}', b"limits"),
        (b'{"format": []}', b"format"),
        (b'{"max_tokens": 0}', b"max_tokens"),
        (b'{"page_breaks": "yes"}', b"page_breaks"),
    ],
)
def test_wrong_options_are_an_error_that_names_the_cause(options, cause):
    result, _ = answer(TABLE, options)
    assert result["error_code"] == b"invalid_argument"
    assert cause in result["error_message"]
