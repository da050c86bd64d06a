"""A page's links, fields and other annotations: an element for each, its place in the order, and its description."""

import re
from dataclasses import dataclass, field
from typing import Final

from pikepdf import Dictionary, Object

from unpress.layout.text.bidi import logical_text
from unpress.model.boxes import about, distance, share_within
from unpress.model.geometry import Box
from unpress.pdf.content.plane import Matrix, bounds
from unpress.tagging import objects
from unpress.tagging.content.tracing import Tracer
from unpress.tagging.descriptions import Descriptions, offer
from unpress.tagging.elements import AnnotationReference, Element, PagePlan, Slot, Word, add_slot
from unpress.tagging.labels import MOSTLY, field_label, nearest_slot
from unpress.tagging.report import Described, TagReport

HIDDEN: Final = 2  # of an annotation's flags
ROLES: Final = {"Link": "Link", "Widget": "Form"}
TEXT_MARKUP: Final = ("Highlight", "Underline", "Squiggly", "StrikeOut")
MEDIA: Final = ("Screen", "Movie", "Sound", "RichMedia", "3D")
LEADER: Final = re.compile(r"(?:\s*[.·…_]){4,}\s*")


@dataclass(eq=False)
class Link:
    """`slot` takes the text within `boxes`. `host` is the element that holds the link, once it has a place."""

    annotation: Object
    box: Box
    boxes: list[Box]
    slot: Slot
    is_shown: bool
    host: Element | None = None
    word: Word | None = None
    texts: list[str] = field(default_factory=list)


class PageAnnotations:
    def __init__(self, plan: PagePlan, tracer: Tracer, descriptions: Descriptions, report: TagReport) -> None:
        self.plan = plan
        self.tracer = tracer
        self.budget = tracer.budget
        self.descriptions = descriptions
        self.report = report
        self.links: list[Link] = []
        self.fields: list[Box] = []

    def gather(self, page: Object, annotations: list[Object], matrix: Matrix, visible: Box) -> None:
        """Place all but the links, which wait for the page's text."""
        boxes = [_box(annotation, matrix) for annotation in annotations]
        subtypes = [objects.name(annotation, "/Subtype") for annotation in annotations]
        self.fields = [box for subtype, box in zip(subtypes, boxes) if subtype == "Widget"]
        for annotation, subtype, box in zip(annotations, subtypes, boxes):
            self.budget.tick()
            objects.remove(annotation, "/StructParent")
            self._survey_appearances(annotation)
            is_shown = distance(box, visible) == 0.0 and not objects.integer(annotation, "/F") & HIDDEN
            if subtype == "PrinterMark":  # an artifact (ISO 14289-1, 7.18.8)
                continue
            slot = add_slot(Element(ROLES.get(subtype, "Annot")))
            slot.items.append(AnnotationReference(page, annotation))
            if subtype == "Link":
                covered = _quadrilaterals(annotation, matrix) or [box]
                self.links.append(Link(annotation, box, covered, slot, is_shown))
            elif subtype == "Widget":
                self._place_field(annotation, box, slot.element, is_shown)
            else:
                self._place_other(annotation, subtype, box, slot.element, is_shown)

    def _survey_appearances(self, annotation: Object) -> None:
        for appearance in objects.values(objects.child(annotation, "/AP")):
            for stream in objects.values(appearance) if isinstance(appearance, Dictionary) else [appearance]:
                self.tracer.survey(stream, Dictionary())

    def _new(self, kind: str, box: Box, is_shown: bool) -> Described:
        described = self.descriptions.new(kind, self.tracer.page, box)
        if is_shown:
            self.report.descriptions.append(described)
        return described

    def _place_field(self, widget: Object, box: Box, element: Element, is_shown: bool) -> None:
        family = objects.ancestry(widget)
        own_field = next((each for each in family if "/T" in each), widget)
        is_button = any(objects.name(each, "/FT") == "Btn" for each in family)
        label, text = field_label(box, is_button, self.fields, self.plan, self.budget)
        (label or nearest_slot(box, self.plan, self.budget)).followers.append(element)
        described = self._new("field", box, is_shown)
        stated = objects.text(own_field, "/TU")
        offer(described, stated, "document")
        caption = objects.text(objects.child(widget, "/MK"), "/CA")  # a tick box has a symbol's code there
        offer(described, caption if len(caption) > 1 else "", "document")
        offer(described, text, "label")
        if described.description and described.description != stated:
            # The choices of a radio group share one field, which no single choice's label describes.
            if len(objects.items(own_field, "/Kids")) > 1 or (own_field is widget and "/T" not in widget):
                element.alt = described.description
            else:
                own_field.TU = described.description

    def _place_other(
        self, annotation: Object, subtype: str, box: Box, element: Element, is_shown: bool
    ) -> None:
        nearest_slot(box, self.plan, self.budget).followers.append(element)
        if subtype in MEDIA or subtype == "TrapNet":
            detail = f"an annotation of type {subtype}, which unpress cannot make accessible"
            self.report.add("forbidden_feature", detail, self.tracer.page)
        described = self._new("annotation", box, is_shown)
        stated = objects.text(annotation, "/Contents")
        offer(described, stated, "document")
        owner = objects.child(annotation, "/Parent") if subtype == "Popup" else annotation
        offer(described, objects.text(owner, "/Contents"), "document")
        if objects.name(owner, "/Subtype") in TEXT_MARKUP:
            offer(described, self._text_within(box), "label")
        if described.description != stated:
            element.alt = described.description or ""  # not /Contents, which viewers show as a comment

    def _text_within(self, box: Box) -> str:
        self.budget.check()
        return " ".join([word.text for word in self.plan.words() if share_within(word.box, box) > MOSTLY])

    def finish_links(self) -> None:
        """Place those that cover no text, and describe each by its text or else its target."""
        for link in self.links:
            if link.host is None:
                nearest_slot(link.box, self.plan, self.budget).followers.append(link.slot.element)
            link.slot.items.append(link.slot.items.pop(0))  # the text comes first
            if objects.text(link.annotation, "/Contents"):
                continue
            text = "".join(link.texts)
            text = LEADER.sub(" ", text if text.isascii() else logical_text(text)).strip()
            text = text or self._text_within(link.box) or _target(link.annotation)
            if not text:
                text = self._new("link", link.box, link.is_shown).description or ""
            if text:
                link.annotation.Contents = text


def _box(annotation: Object, matrix: Matrix) -> Box:
    corners = objects.numbers(annotation, "/Rect")
    return bounds(about(corners if len(corners) == 4 else (0.0, 0.0)), matrix)


def _quadrilaterals(link: Object, matrix: Matrix) -> list[Box]:
    values = objects.numbers(link, "/QuadPoints")
    return [bounds(about(values[start : start + 8]), matrix) for start in range(0, len(values) - 7, 8)]


def _target(link: Object) -> str:
    action = objects.child(link, "/A")
    return objects.text(action, "/URI") or objects.text(action, "/F") or objects.text(action.get("/F"), "/F")
