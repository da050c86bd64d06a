"""What PDF/UA-1 asks of the document as a whole: language, title, preferences, layers, attachments and XMP."""

import re
from itertools import product
from typing import Final

from pikepdf import Dictionary, Name, Object, Pdf, Stream

from unpress.document import Document
from unpress.model.blocks import HEADING, is_header_or_footer
from unpress.model.characters import visible
from unpress.runtime.budget import Budget
from unpress.tagging import objects
from unpress.tagging.content.view import EngineView
from unpress.tagging.report import TagReport

LANGUAGE_TAG: Final = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
# What producers write where the author gave no title.
NO_TITLE: Final = re.compile(
    r"(?:untitled|unknown|no title|(?:document|presentation|slide|book) ?\d*|powerpoint presentation|\W*)(?:[- ]?\d+)?"
    r"|microsoft \w+ - .*|.*\.(?:docx?|xlsx?|pptx?|pdf|dvi|tex|indd|qx[dp]|od[tsp]|rtf|txt|html?|fm|e?ps"
    r"|key|pages|numbers|cdr|vsdx?|pub|wp[ds]|pmd|xml)",
    re.IGNORECASE,
)
OPENING_LENGTH: Final = 80  # characters
MAY_READ_ALOUD: Final = 1 << 9  # of the permissions (7.6.3.2): extraction for accessibility


def language_tag(text: str) -> str:
    """As BCP 47 writes it, or empty if it is no such tag. A locale's underscore will do."""
    tag = text.strip().replace("_", "-")
    return tag if LANGUAGE_TAG.fullmatch(tag) and tag.lower() != "und" else ""


def set_language(pdf: Pdf, given: str, report: TagReport) -> None:
    declared = language_tag(objects.text(pdf.Root, "/Lang"))
    report.language = declared or given or None
    objects.remove(pdf.Root, "/Lang")
    if report.language is None:
        report.add("missing_language", "the file declares no language")
        return
    pdf.Root.Lang = report.language
    if given and declared and given.lower().partition("-")[0] != declared.lower().partition("-")[0]:
        report.add("kept_language", f"the file declares the language {declared}, which stays")


def set_title(pdf: Pdf, given: str, document: Document, report: TagReport) -> None:
    """Write the given title, else the declared one, else the one on the page, else the opening words."""
    stated = [document.metadata.get("title", ""), document.title or ""]
    titles = [given, *[title for title in stated if not NO_TITLE.fullmatch(title)]]
    title = next((each for each in titles if each.strip()), "")
    if not title:
        title = _opening_words(document)
        stand_in = f', so "{title}" stands in' if title else ""
        report.add("missing_title", f"the document has no title{stand_in}")
    report.title = " ".join(visible(title).split()) or None
    if report.title is not None:
        if not isinstance(pdf.trailer.get("/Info"), Dictionary):
            pdf.trailer.Info = pdf.make_indirect(Dictionary())
        pdf.trailer.Info.Title = report.title


def _opening_words(document: Document) -> str:
    """The first heading of the first page, or else the first words, whichever blocks they are in."""
    texts = [block for block in document.blocks if not is_header_or_footer(block) and block.text.strip()]
    headings = [block for block in texts if block.type == HEADING and block.locations[0].page == 1]
    opening = headings[:1] or texts[:OPENING_LENGTH]
    words = " ".join([word for block in opening for word in block.text.split()])
    return words[:OPENING_LENGTH].rsplit(" ", 1)[0] + "…" if words[OPENING_LENGTH:] else words


def settle_catalog(pdf: Pdf, view: EngineView, report: TagReport) -> None:
    catalog = pdf.Root
    catalog.MarkInfo = Dictionary(Marked=True)
    objects.own_child(catalog, "/ViewerPreferences").DisplayDocTitle = True
    _settle_layers(objects.child(catalog, "/OCProperties"), view.budget, report)
    for each in pdf.objects:
        view.budget.tick()
        for holder in (each, objects.entry(each, "/FS")):
            if isinstance(holder, Dictionary) and "/EF" in holder:
                _name_attachment(holder, report)
        if isinstance(each, Stream) and "/Ref" in each:
            report.add("forbidden_feature", "a form draws a page of another file")
    packets = objects.items(objects.child(catalog, "/AcroForm"), "/XFA")
    xfa = b"".join([view.data(packet) for packet in packets if isinstance(packet, Stream)])
    if re.search(rb"dynamicRender\s*>\s*required", xfa):
        report.add("forbidden_feature", "the form is a dynamic XFA form")
    if pdf.is_encrypted and not objects.integer(pdf.trailer.Encrypt, "/P") & MAY_READ_ALOUD:
        report.add("forbidden_feature", "the file's permissions forbid assistive technology to read it")


def _settle_layers(properties: Object, budget: Budget, report: TagReport) -> None:
    """Name each configuration of layers, and remove or report its /AS (ISO 14289-1, 7.10)."""
    configurations = [*objects.items(properties, "/D"), *objects.items(properties, "/Configs")]
    for number, configuration in enumerate(configurations):
        if not isinstance(configuration, Dictionary):
            continue
        if not objects.text(configuration, "/Name"):
            configuration.Name = f"Configuration {number}" if number else "Default"
        if _switches_layers(configuration, budget):
            report.add("forbidden_feature", "layers switch on and off by themselves, as for printing")
        else:
            objects.remove(configuration, "/AS")


def _switches_layers(configuration: Object, budget: Budget) -> bool:
    """Whether /AS changes any layer's state (8.11.4.4). For Acrobat's headers and backgrounds it changes none."""
    starts_on = objects.name(configuration, "/BaseState") != "OFF"
    others = objects.items(configuration, "/OFF" if starts_on else "/ON")
    exceptions = {layer.objgen for layer in others if isinstance(layer, Dictionary)}
    for rule in objects.items(configuration, "/AS"):
        layers = [layer for layer in objects.items(rule, "/OCGs") if isinstance(layer, Dictionary)]
        names = objects.items(rule, "/Category")
        categories = [objects.spelling(each) for each in names if isinstance(each, Name)]
        for layer, category in product(layers, categories):
            budget.tick()
            usage = objects.entry(layer.get("/Usage"), f"/{category}")
            state = "ON" if starts_on != (layer.objgen in exceptions) else "OFF"
            if usage is not None and objects.name(usage, f"/{category}State") != state:
                return True
    return False


def _name_attachment(specification: Object, report: TagReport) -> None:
    """Give an embedded file both of its names (ISO 14289-1, 7.11)."""
    names = {key: objects.text(specification, key) for key in ("/UF", "/F")}
    known = max(names.values())
    if not known:
        report.add("forbidden_feature", "an attachment has no name")
    for key, name in names.items():
        if known and not name:
            specification[key] = known
