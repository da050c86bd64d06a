import asyncio
import inspect
import io
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.books import SAMPLE, book

import unpress
from unpress import Limits
from unpress.conversion import convert_source
from unpress.model.errors import CancelledError
from unpress.model.options import Options
from unpress.readers.pdf import pages as pdf_pages
from unpress.runtime.budget import NODES_PER_BLOCK, Budget


def test_a_path_bytes_and_a_file_give_the_same_document():
    data = SAMPLE.read_bytes()
    sources = [SAMPLE, str(SAMPLE), data, bytearray(data), memoryview(data), io.BytesIO(data)]
    assert len({unpress.convert(source).to_json() for source in sources}) == 1


@pytest.mark.parametrize("source", [None, 3, ["a.pdf"], io.StringIO("text")])
def test_any_other_source_is_a_type_error(source):
    with pytest.raises(TypeError):
        unpress.convert(source)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"nonsense": 1}, TypeError),
        ({"keep_hidden": "no"}, TypeError),
        ({"limits": {"timeout": 1}}, TypeError),
        ({"pages": [1.5]}, TypeError),
        ({"pages": [0]}, ValueError),
        ({"pages": "one"}, ValueError),
        ({"tables": "round"}, ValueError),
        ({"workers": 0}, ValueError),
    ],
)
def test_a_wrong_option_is_a_type_or_value_error(options, error):
    with pytest.raises(error):
        unpress.convert(SAMPLE, **options)


@pytest.mark.parametrize(
    ("limits", "error"), [({"timeout": "1"}, TypeError), ({"max_nesting_depth": 513}, ValueError)]
)
def test_a_wrong_limit_is_a_type_or_value_error(limits, error):
    with pytest.raises(error):
        Limits(**limits)


@pytest.mark.parametrize("pages", ["2-3", "3, 2", "2-", "2-99", [3, 2, 2], range(2, 4), iter([2, 3])])
def test_pages_may_be_spelled_in_any_usual_way(pages):
    assert [page.number for page in unpress.convert(book(3), pages=pages).pages] == [2, 3]


def test_the_input_limit_holds_for_paths_bytes_and_streams():
    size = SAMPLE.stat().st_size
    for source in (lambda: SAMPLE, SAMPLE.read_bytes, lambda: io.BytesIO(SAMPLE.read_bytes())):
        assert unpress.convert(source(), limits=Limits(max_input_size=size)).markdown
        with pytest.raises(unpress.LimitError, match="--max-input-size"):
            unpress.convert(source(), limits=Limits(max_input_size=size - 1))


def test_documents_and_errors_pickle_without_the_password():
    document = unpress.convert(SAMPLE, layout=True, password="sesame")
    assert b"sesame" not in pickle.dumps(document)
    assert pickle.loads(pickle.dumps(document)).to_json() == document.to_json()
    with pytest.raises(unpress.LimitError) as caught:
        unpress.convert(SAMPLE, limits=Limits(timeout=0))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.limit, copy.code) == (str(caught.value), "timeout", "limit_exceeded")


@pytest.mark.parametrize("on_thread", [False, True], ids=["forked", "spawned"])
def test_workers_give_the_same_bytes(monkeypatch, on_thread):
    for name in ("PAGES_PER_TASK", "PAGES_PER_FORKED_WORKER", "PAGES_PER_SPAWNED_WORKER"):
        monkeypatch.setattr(pdf_pages, name, 4)
    data = book(60)

    def spread():
        return unpress.convert(data, workers=2, layout=True).to_json()

    with ThreadPoolExecutor(1) as pool:
        assert (pool.submit(spread).result() if on_thread else spread()) == unpress.convert(
            data, layout=True
        ).to_json()


@pytest.mark.parametrize(
    ("nodes", "sizes"), [(1, [1] * 7), (10**9, [3, 3, 1])], ids=["crowded pages", "light pages"]
)
def test_pages_are_laid_out_in_bounded_batches_that_change_nothing(monkeypatch, nodes, sizes):
    data = book(7, lines=300)  # a page of few runs weighs nothing
    expected = unpress.convert(data, layout=True).to_json()
    analyze, batches = pdf_pages.analyze_pages, []

    def record(pages, *arguments):
        batches.append(len(pages))
        return analyze(pages, *arguments)

    monkeypatch.setattr(pdf_pages, "analyze_pages", record)
    monkeypatch.setattr(pdf_pages, "PAGES_PER_TASK", 3)
    monkeypatch.setattr(pdf_pages, "NODES_PER_BATCH", nodes)
    assert unpress.convert(data, layout=True).to_json() == expected
    assert batches == sizes


def test_many_threads_convert_at_once():
    books = [book(pages) for pages in range(1, 9)] * 3
    with ThreadPoolExecutor(8) as pool:
        found = [document.markdown for document in pool.map(unpress.convert, books)]
    assert found == [unpress.convert(data).markdown for data in books]


def test_the_coroutines_give_what_the_functions_do():
    async def both():
        return await asyncio.gather(
            unpress.aconvert(SAMPLE, tables="html"), unpress.aconvert_html("<b>é</b>")
        )

    pdf, html = asyncio.run(both())
    assert (pdf.markdown, html.markdown) == (unpress.convert(SAMPLE, tables="html").markdown, "**é**\n")


def test_cancelling_a_coroutine_stops_the_work_on_its_thread():
    from unpress.asynchronous import on_thread
    from unpress.conversion import convert_source
    from unpress.model.options import Options

    started, go_on, outcome = threading.Event(), threading.Event(), []

    def held_back(source, options, budget):
        started.set()
        go_on.wait()
        try:
            outcome.append(convert_source(source, options, budget))
        except CancelledError as error:
            outcome.append(error)

    async def cancel():
        task = asyncio.create_task(on_thread(held_back, SAMPLE, Options()))
        await asyncio.to_thread(started.wait)  # the loop runs while the conversion holds its thread
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        go_on.set()

    asyncio.run(cancel())
    assert [type(each) for each in outcome] == [CancelledError]


def test_a_loop_that_only_ticks_meets_the_deadline():
    budget = Budget(Limits(timeout=0))
    with pytest.raises(unpress.LimitError, match="timeout"):
        for _ in range(1_000_000):
            budget.tick()


@pytest.mark.parametrize(
    ("text", "remedy"), [("https://a.invalid/b", "convert_url"), ("<p>Hi", "convert_html")]
)
def test_a_string_that_is_no_path_names_the_function_for_it(text, remedy):
    with pytest.raises(unpress.InputError, match=remedy):
        unpress.convert(text)


@pytest.mark.parametrize("workers", [1, 2])
def test_what_is_kept_of_each_page_counts_as_nodes_in_any_process(monkeypatch, workers):
    monkeypatch.setattr(pdf_pages, "PAGES_PER_TASK", 4)
    monkeypatch.setattr(pdf_pages, "PAGES_PER_FORKED_WORKER", 4)
    budget = Budget(Limits())
    assert convert_source(book(40), Options(workers=workers), budget).stats.pages == 40
    assert budget.nodes >= 40 * 4 * NODES_PER_BLOCK  # four drafts a page
    with pytest.raises(unpress.LimitError, match="max_nodes"):
        unpress.convert(book(40), workers=workers, limits=Limits(max_nodes=budget.nodes - 1))


@pytest.mark.parametrize("name", ["convert", "convert_html", "convert_url", "aconvert", "convert_many"])
def test_a_functions_signature_shows_its_real_parameters(name):
    first, *rest = inspect.signature(getattr(unpress, name)).parameters.values()
    keywords = {each.name: each.default for each in rest if each.kind is each.KEYWORD_ONLY}
    assert first.kind is first.POSITIONAL_OR_KEYWORD and len(keywords) == len(rest)
    assert (keywords["ocr"], "options" in keywords) == ("auto", False)


def test_the_source_may_be_given_by_name_but_only_once():
    assert (
        unpress.convert(source=b"Hello").markdown == unpress.convert_html(html="Hello").markdown == "Hello\n"
    )
    with pytest.raises(TypeError, match="source"):
        unpress.convert(b"a", source=b"b")


def test_the_types_that_come_back_are_exported():
    table = unpress.convert(b"| a | b |\n|-|-|\n| ***x*** | y |", file_name="a.md").blocks[0]
    cell = table.grid.cells[1, 0]
    inline = cell.blocks[0].inlines[0]
    assert (type(table.grid), type(cell), type(inline)) == (unpress.Grid, unpress.Cell, unpress.Inline)
    assert unpress.Style(inline.style) == unpress.Style.BOLD | unpress.Style.ITALIC
