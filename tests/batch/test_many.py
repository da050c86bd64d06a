import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest
from support.batch import environment, make_tree

import unpress


def test_paths_and_bytes_come_back_in_input_order():
    make_tree(".", {"long.csv": "a,b\n" + "1,2\n" * 5000, "short.txt": "short"})
    sources = ["long.csv", Path("short.txt"), b"bytes", bytearray(b"array"), memoryview(b"view")]
    documents = unpress.convert_many(sources, workers=2)
    assert [each.to_json() for each in documents] == [unpress.convert(each).to_json() for each in sources]


def test_the_first_failure_is_raised_and_names_its_source():
    with pytest.raises(unpress.InputError, match=r"missing\.txt"):
        unpress.convert_many([b"fine", "missing.txt", b""], workers=2)


def test_failures_can_take_their_documents_places(faulty_workers):
    sources = [b"one", b"!crash", b"far too long", b"!exhaust", b"two"]
    one, crash, long, exhausted, two = unpress.convert_many(
        sources, on_error="return", workers=1, limits=unpress.Limits(max_input_size=10)
    )
    assert (one.markdown, two.markdown) == ("one\n", "two\n")
    assert (crash.code, crash.source) == ("worker_died", "sources[1]")
    assert long.limit == "max_input_size"
    assert "memory" in str(exhausted)


def test_the_iterator_streams_an_endless_input():
    numbers = count()
    documents = unpress.iter_convert((b"word %d" % number for number in numbers), workers=1)
    assert [each.markdown for each in islice(documents, 40)] == [f"word {n}\n" for n in range(40)]
    documents.close()
    assert next(numbers) < 60


def test_no_sources_give_no_documents():
    assert unpress.convert_many([]) == []


@pytest.mark.parametrize("sources", ["a.pdf", b"bytes", Path("a.pdf"), [3]])
def test_anything_but_several_sources_is_a_type_error(sources):
    with pytest.raises(TypeError):
        unpress.convert_many(sources)


def test_wrong_options_are_refused_before_the_first_result_is_asked_for():
    with pytest.raises(ValueError, match="on_error"):
        unpress.iter_convert([b"text"], on_error="ignore")


def test_a_script_needs_no_main_guard():
    script = (
        "import unpress\nprint('start')\nprint(unpress.convert_many([b'a', b'b'], workers=2)[1].markdown)"
    )
    make_tree(".", {"script.py": script})
    ran = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, env=environment())
    assert (ran.stdout.split(), ran.stderr) == (["start", "b"], "")
