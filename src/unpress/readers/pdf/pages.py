"""The work that is local to each page of a PDF, spread over processes where that pays. The result is the same."""

from typing import TYPE_CHECKING, Any, Final, NamedTuple

from unpress.layout.analyze_page import analyze_pages
from unpress.layout.blocks.drafts import PageLayout
from unpress.layout.math.finder import doubt_of_displays, find_formulas
from unpress.model.content import Image, Omission, PageInfo
from unpress.model.options import Options
from unpress.model.page import Comment, Page
from unpress.model.quick_dataclasses import replace
from unpress.model.warnings import ConversionWarning
from unpress.pdf.document import PdfDocument, open_pdf
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context
from unpress.runtime.large_file import LargeFile
from unpress.vision.pictures.on_pages import find_pictures
from unpress.vision.triage import judge_page

if TYPE_CHECKING:
    from unpress.layout.packing import Packed
    from unpress.model.math.tree import Node

PAGES_PER_TASK: Final = 32
NODES_PER_BATCH: Final = 100_000  # about 3,000 runs, which should fit the cache too
# A helper earns its start with about this many pages: a fork takes milliseconds, a new interpreter 100 ms.
PAGES_PER_FORKED_WORKER: Final = 100
PAGES_PER_SPAWNED_WORKER: Final = 500

Pages = tuple[list[PageLayout], list[PageInfo]]


def read_pages(data: bytes, document: PdfDocument, numbers: list[int], context: Context) -> Pages:
    workers = min(context.options.workers or 1, len(numbers) // PAGES_PER_FORKED_WORKER)
    if workers > 1:
        from unpress.runtime.processes.starting import can_fork

        workers = workers if can_fork() else min(workers, len(numbers) // PAGES_PER_SPAWNED_WORKER)
    if workers > 1:
        return _read_in_parallel(
            RangeReader(data, context.options, document, context), numbers, workers, context
        )
    return _read_in_turn(document, numbers, context)


def _read_in_turn(document: PdfDocument, numbers: list[int], context: Context) -> Pages:
    """Reading a batch of pages before laying them out keeps the code of each job in the processor's cache."""
    layouts: list[PageLayout] = []
    infos: list[PageInfo] = []
    batch: list[Page] = []
    weight = 0
    for count, number in enumerate(numbers, 1):
        context.budget.check()
        batch.append(document.read_page(number))
        weight += batch[-1].weight
        if weight >= NODES_PER_BATCH or count % PAGES_PER_TASK == 0 or count == len(numbers):
            batch_infos = [_page_info(page, context) for page in batch]
            layouts += _lay_out(batch, batch_infos, context)
            infos += batch_infos
            batch, weight = [], 0
    return layouts, infos


def _lay_out(pages: list[Page], infos: list[PageInfo], context: Context) -> list[PageLayout]:
    def read_mathml(markup: str) -> "Node | None":
        from unpress.readers.math.tagged import read_tagged_mathml

        return read_tagged_mathml(markup, context)

    budget, keep_lines = context.budget, context.options.layout
    doubts = [find_formulas(page, context.options.formulas == "latex", read_mathml, budget) for page in pages]
    analyses = analyze_pages(pages, budget, keep_lines)
    for page, info, doubt, analysis in zip(pages, infos, doubts, analyses):
        layout = analysis.layout
        layout.doubt = layout.doubt or doubt or doubt_of_displays(page)
        if keep_lines:
            info.rejections.extend(analysis.rejections())
        budget.hold_blocks(len(layout.drafts))
    return [analysis.layout for analysis in analyses]


def _page_info(page: Page, context: Context) -> PageInfo:
    hidden = page.hidden_runs if context.options.layout else []
    omissions = [Omission(run.hidden, run.text, page.place(run)) for run in hidden]
    reason = judge_page(page)
    pictures = find_pictures(page, context.budget)
    return PageInfo(page.number, page.width, page.height, "text", reason, omissions, [], pictures)


class RangeResult(NamedTuple):
    pages: Pages
    warnings: dict[ConversionWarning, None]
    images: dict[str, Image]
    decoded_size: int
    cells: int
    nodes: int
    comments: dict[int, list[Comment]]
    pages_with_files: set[int]

    def __reduce__(self) -> tuple[object, ...]:
        from unpress.layout.packing import pack_layouts

        return _unpacked, (pack_layouts(self.pages[0]), self.pages[1], *self[1:])


def _unpacked(layouts: "Packed", infos: list[PageInfo], *rest: Any) -> RangeResult:
    from unpress.layout.packing import unpack_layouts

    return RangeResult((unpack_layouts(layouts), infos), *rest)


class RangeReader:
    """Reads some pages and returns their effects on the context, in whichever process it runs."""

    def __init__(
        self,
        data: bytes,
        options: Options,
        document: PdfDocument | None = None,
        context: Context | None = None,
        large_file: LargeFile | None = None,
    ) -> None:
        self.data = data
        self.context = context or Context(options, Budget(options.limits))
        self.context.large_file = self.context.large_file or large_file
        self.document = document or open_pdf(data, self.context)

    def __reduce__(self) -> tuple[object, ...]:
        return RangeReader, (
            self.data,
            replace(self.context.options, hybrid="off", describe_images=False, backend=None, progress=None),
            None,
            None,
            self.context.large_file,
        )

    def __call__(self, numbers: list[int]) -> RangeResult:
        context, budget = self.context, self.context.budget
        warnings, images = context.warnings, context.images
        before = decoded_size, cells, nodes = budget.pdf_decoded_size, budget.cells, budget.nodes
        context.warnings, context.images = {}, {}
        try:
            pages = _read_in_turn(self.document, numbers, context)
            spent = (budget.pdf_decoded_size - decoded_size, budget.cells - cells, budget.nodes - nodes)
            found = self.document.reader.comments
            comments = {number: found[number] for number in numbers if number in found}
            with_files = self.document.reader.pages_with_files.intersection(numbers)
            return RangeResult(pages, context.warnings, context.images, *spent, comments, with_files)
        finally:
            context.warnings, context.images = warnings, images
            budget.pdf_decoded_size, budget.cells, budget.nodes = before


def _read_in_parallel(reader: RangeReader, numbers: list[int], workers: int, context: Context) -> Pages:
    from unpress.runtime.processes.parallel_map import map_in_order

    layouts, infos = [], []
    tasks = [numbers[start : start + PAGES_PER_TASK] for start in range(0, len(numbers), PAGES_PER_TASK)]
    for result in map_in_order(reader, tasks, workers, context.budget):
        layouts += result.pages[0]
        infos += result.pages[1]
        reader.document.reader.comments.update(result.comments)
        reader.document.reader.pages_with_files.update(result.pages_with_files)
        context.warnings.update(result.warnings)
        for name, image in result.images.items():
            context.images.setdefault(name, image)
        context.budget.charge_pdf_decoded(result.decoded_size)
        context.budget.charge_cells(result.cells)
        context.budget.hold_nodes(result.nodes)
    return layouts, infos
