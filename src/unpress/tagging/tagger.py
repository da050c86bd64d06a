"""Writes the structure that a conversion recovers onto the PDF itself, and reports what is still missing."""

import os
from dataclasses import dataclass
from typing import BinaryIO, Final

import pikepdf

from unpress.conversion import convert_bytes, naming_errors, translating_errors
from unpress.document import Document
from unpress.model.backend import Backend
from unpress.model.blocks import COMMENT
from unpress.model.errors import (
    DamagedFileError,
    OcrError,
    OptionError,
    OutputError,
    TaggingError,
    UnsupportedFormatError,
)
from unpress.model.limits import Limits
from unpress.model.options import Options, PathName
from unpress.pdf.document import LONGEST_PREFIX, open_pdf
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context
from unpress.runtime.interpreter import RareCollections
from unpress.sources.files import Source, is_same_file, read_source, source_name, write_atomically
from unpress.tagging import catalog, files, objects
from unpress.tagging.content.marking import Marker
from unpress.tagging.content.resources import DocumentResources
from unpress.tagging.content.tracing import Tracer
from unpress.tagging.content.view import EngineView
from unpress.tagging.descriptions import Descriptions, Given
from unpress.tagging.figures import Figures
from unpress.tagging.fonts.repairs import settle_fonts
from unpress.tagging.pages import PageTagger
from unpress.tagging.report import TagReport
from unpress.tagging.structure import Structure
from unpress.tagging.tree import write_tree
from unpress.tagging.xmp import Packet
from unpress.vision.pictures.unread import OCR_IS_OFF

# These warnings of a conversion have a finding of their own.
REPORTED_ELSEWHERE: Final = ("undecodable_text", "unread_picture")


@dataclass(frozen=True)
class TagOptions:
    language: str
    title: str
    descriptions: Descriptions
    force: bool


def tag(
    source: Source,
    output: PathName | BinaryIO,
    *,
    language: str | None = None,
    title: str | None = None,
    descriptions: Given | None = None,
    force: bool = False,
    password: str | None = None,
    backend: str | Backend | None = None,
    model: str | None = None,
    endpoint: str | None = None,
    limits: Limits | None = None,
) -> TagReport:
    """Write a tagged copy of a PDF to `output`, a path or a binary file, and return the report.

    `language` applies where the file declares none. `descriptions` maps the ids in a report to alternative
    text, or is the path of such JSON. `backend` has a vision model describe the other figures. `force` tags a
    file that is already tagged, or signed.
    """
    options = Options(
        layout=True, ocr="off", password=password, backend=backend, model=model, endpoint=endpoint,
        pages="1-",  # and so no embedded file
        limits=limits or Limits(),
    )  # fmt: skip
    if not isinstance(language, str | None) or not isinstance(title, str | None):
        raise TypeError("language and title must be strings")
    if language is not None and not catalog.language_tag(language):
        raise OptionError(f"{language!r} is no language tag; give one such as en, de or pt-BR")
    if not isinstance(output, str | os.PathLike) and not hasattr(output, "write"):
        raise TypeError(f"output must be a path or a binary file, not {type(output).__name__}")
    given = Descriptions(descriptions, options.limits.max_input_size)
    name = source_name(source)
    with naming_errors(name):
        if name is not None and isinstance(output, str | os.PathLike) and is_same_file(name, output):
            raise OutputError(f"{os.fspath(output)} is the input; choose another name for the output")
        data = read_source(source, options.limits.max_input_size)
        requested = TagOptions(catalog.language_tag(language or ""), title or "", given, force)
        with translating_errors(options.limits), RareCollections():
            tagged, report = _tag_bytes(data, requested, Context(options, Budget(options.limits)))
    _write(tagged, output)
    return report


def _write(data: bytes, output: PathName | BinaryIO) -> None:
    if isinstance(output, str | os.PathLike):
        write_atomically(output, data)
        return
    try:
        output.write(data)
        output.flush()
    except OSError as error:
        raise OutputError(f"cannot write the tagged PDF: {error.strerror or error}") from None


def _tag_bytes(data: bytes, requested: TagOptions, context: Context) -> tuple[bytes, TagReport]:
    if b"%PDF-" not in data[:LONGEST_PREFIX]:
        raise UnsupportedFormatError("only a PDF can be tagged")
    source = open_pdf(data, context)  # the engine has the clearer errors
    report = TagReport(pages=source.page_count)
    try:
        with files.opened(source.file) as pdf:
            files.admit(pdf, requested.force, context.budget, report)
            if len(pdf.pages) != report.pages:
                raise DamagedFileError("the PDF's list of pages is too damaged to tag")
            document = convert_bytes(data, None, context.options, context.budget, known_format="pdf")
            document.blocks[:] = [block for block in document.blocks if block.type != COMMENT]
            return _tag_pdf(pdf, data, document, requested, context, report), report
    except OcrError:
        remedy = "give the file a text layer with an OCR tool first"
        raise TaggingError(f"no page has usable text; {remedy}") from None
    except objects.QPDF_ERROR as error:
        cause = str(error).rpartition("): ")[2].rpartition(">: ")[2]
        raise DamagedFileError(f"the PDF is too damaged to tag ({cause:.100})") from error


def _tag_pdf(
    pdf: pikepdf.Pdf,
    data: bytes,
    document: Document,
    requested: TagOptions,
    context: Context,
    report: TagReport,
) -> bytes:
    budget = context.budget
    view = EngineView(pdf, budget)
    packet = Packet(pdf, view)
    catalog.set_language(pdf, requested.language, report)
    catalog.set_title(pdf, requested.title, document, report)
    catalog.settle_catalog(pdf, view, report)
    figures = Figures(document.blocks, document.pages, requested.descriptions)
    structure = Structure(document.blocks, report.pages, figures, budget)
    tagger = PageTagger(pdf, Tracer(DocumentResources(pdf, view)), Marker(pdf, budget), figures, report)
    for page, info, plan in zip(pdf.pages, document.pages, structure.pages):
        tagger.tag(page.obj, info, plan)
    requested.descriptions.check_all_used()
    figures.describe(data, context, report)
    report.elements = write_tree(pdf, structure.root, tagger.marker.streams, budget)
    settle_fonts(pdf, tagger.tracer.resources.used_fonts(), view, packet.pdfa == "1", report)
    _conclude(report, document, context)
    packet.write(pdf, report.title, report.pdfua)
    return files.saved(pdf, packet.pdfa != "1", budget)


def _conclude(report: TagReport, document: Document, context: Context) -> None:
    for warning in document.warnings:
        if warning.lost and warning.code not in REPORTED_ELSEWHERE:
            report.add("unread_content", warning.detail.partition(f": {OCR_IS_OFF}")[0], warning.page)
    for warning in context.warnings:
        if warning.code == "vision_fallback":
            report.add("vision_failed", warning.detail, warning.page)
    report.descriptions.sort(key=lambda described: described.page)
    for described in report.descriptions:
        if described.description == "":
            report.add("missing_description", f"{described.id} has no description", described.page)
    if count := sum(each.origin == "label" and each.id.startswith("field") for each in report.descriptions):
        report.add("guessed_labels", f"fields were named by the words nearest to them ({count})")
    report.findings.sort(key=lambda finding: finding.page or 0)
    report.pdfua = not any(finding.blocking for finding in report.findings)
