"""Reads one page: its content, then its annotations, then the passes over its runs, and warns of what is lost."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.page import Comment, Page, Run
from unpress.pdf.annotations import Annotations
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.graphics.pictures import Pictures
from unpress.pdf.content.interpreter import Interpreter, Stage
from unpress.pdf.content.marks import Marks
from unpress.pdf.content.resources import ResourceCache
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.content.structure import PageTags, StructureTree
from unpress.pdf.content.text.accents import attach_accents
from unpress.pdf.content.text.links import Links, snap_to_words
from unpress.pdf.content.text.merge_runs import drop_copies, rejoin
from unpress.pdf.content.text.run_builder import RunBuilder
from unpress.pdf.content.text.undecodable import drop_lone_placeholders
from unpress.pdf.content.visibility.hidden_runs import judge_visibility
from unpress.pdf.page_tree import PageNode
from unpress.pdf.syntax.file import PdfFile
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary, as_dictionary
from unpress.runtime.context import Context

MOST_CACHED_WEIGHT: Final = 1 << 20
UNDER_REDACTION: Final = (
    "areas that are marked for redaction are not read from pictures; --keep-hidden reads them"
)


@final
class PageReader:
    def __init__(self, store: PdfFile, catalog: Dictionary, context: Context) -> None:
        self.store = store
        self.context = context
        self.library = ResourceCache(catalog)
        self.structure = StructureTree(catalog)
        self.form = catalog.child("AcroForm")
        self.comments: dict[int, list[Comment]] = {}  # of the pages read so far, by their number
        self.pages_with_files: set[int] = set()
        self.base_uri = catalog.child("URI").string("Base").decode("utf-8", "replace").strip()
        self.forgotten_weight = store.weight

    def read(self, node: PageNode, number: i64) -> Page:
        """The page's runs, shapes and pictures. Afterwards only its text counts against `max_nodes`."""
        if self.store.weight - self.forgotten_weight > MOST_CACHED_WEIGHT:
            self.forgotten_weight = self.store.weight
            self.store.forget()
            self.library.forget()
            self.structure.kid_places.clear()
        budget = self.store.budget
        held = budget.nodes
        matrix, width, height = node.geometry()
        page = Page(number, width, height)
        canvas = Canvas(page, budget)
        links = Links(budget, canvas.box)
        annotations = Annotations(node.dictionary, self.form, matrix, links, self.base_uri)
        if links.is_full():
            canvas.faults["unsupported_content"] = "the page has too many links; the last ones are plain text"
        builder = RunBuilder(canvas, links)
        tags = PageTags(self.structure)
        marks = Marks(canvas, builder, self.library.layers, tags)
        resources = self.library.resources(node.find_resources())
        stage = Stage(self.store, self.library, resources, builder, marks, Pictures(canvas, self.context))
        state = GraphicsState(matrix, canvas.box, self.library.missing_font)
        tags_key = node.dictionary.integer("StructParents", -1)
        Interpreter(stage, _content(node.dictionary, canvas), resources, state.copy(), tags_key).run()
        annotations.draw(stage, state)
        tags.number_tags()
        if builder.accent_runs or marks.has_replaced:
            page.runs = rejoin(attach_accents(page.runs, builder.accent_runs), canvas.fill_orders)
        if marks.element_shapes:
            marks.replace_elements()
        if canvas.replaced_orders:
            canvas.drop_replaced()
        if page.undecodable_glyphs:
            page.runs = drop_lone_placeholders(page.runs)
        if links.targets:
            page.runs = snap_to_words(page.runs)
        if judge_visibility(canvas):
            self._set_hidden_aside(page)
        if canvas.redactions and page.pictures and not self.context.options.keep_hidden:
            self.context.warn("hidden_text", UNDER_REDACTION, page=page.number)
        page.runs = drop_copies(page.runs, budget)
        if annotations.has_files:
            self.pages_with_files.add(int(number))
        if annotations.comments:
            from unpress.pdf.comments import read_comments

            self.comments[int(number)] = read_comments(annotations.comments, page, matrix, budget)
        self._warn(canvas)
        page.weight = budget.nodes - held
        budget.release_nodes(page.weight)
        budget.hold_nodes(canvas.lasting_weight())
        return page

    def _set_hidden_aside(self, page: Page) -> None:
        hidden = [run for run in page.runs if run.hidden]
        if hidden and not self.context.options.keep_hidden:
            page.hidden_runs = hidden
            page.runs = [run for run in page.runs if not run.hidden]
            self.context.warn("hidden_text", _describe_hidden(hidden), page=page.number)

    def _warn(self, canvas: Canvas) -> None:
        count = canvas.page.undecodable_glyphs
        if count:
            subject = "1 character has" if count == 1 else f"{int(count):,} characters have"
            canvas.faults["undecodable_text"] = (
                f"{subject} no known meaning in the font; OCR may read the page"
            )
        for code, detail in canvas.faults.items():
            self.context.warn(code, detail, page=canvas.page.number)


def _content(page: Dictionary, canvas: Canvas) -> bytes:
    """The streams of a page make one (7.8.2), which is held to the limit on a stream's size."""
    if page.is_empty():
        canvas.faults["unreadable_page"] = "the page is missing from the file"
    items = page.array("Contents")
    is_damaged = not items and page.reference("Contents") >= 0 and page.get("Contents") is None
    parts: list[bytes] = []
    size = 0
    for item in items:
        stream = as_dictionary(item)
        parts.append(decode(stream))
        size += len(parts[-1])
        if size > canvas.budget.limits.max_pdf_stream_size:
            canvas.budget.charge_pdf_stream(size)
        is_damaged = is_damaged or stream.is_damaged or stream.stream_start < 0
    if is_damaged:
        canvas.faults["unreadable_page"] = "part of the page's content is damaged or missing"
    return b"\n".join(parts)


def _describe_hidden(runs: list[Run]) -> str:
    words = sum([len(run.edges) // 2 for run in runs])
    reasons = ", ".join(sorted({run.hidden for run in runs}))
    subject = "1 hidden word" if words == 1 else f"{int(words):,} hidden words"
    return f"{subject} left out ({reasons}); --keep-hidden keeps hidden text"
