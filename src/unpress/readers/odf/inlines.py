"""The content of an OpenDocument paragraph as inlines (part 3, chapters 6 and 7)."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.inlines import NOTE, Inline
from unpress.readers.odf.objects import frame_inlines
from unpress.readers.odf.styles import AUTOMATIC_COLOR, HIDDEN, SHADED, TINY, VISIBLE_STYLES, WHITE, Styles
from unpress.readers.office.anchors import Anchors
from unpress.readers.office.paragraphs import outward
from unpress.readers.office.parts import Parts
from unpress.sources.xml_element import Element

BLANKS: Final = re.compile(r"[ \t\r\n]+")
MAX_SPACES: Final = 256
# Any other element, such as each of the many fields, keeps its text.
UNSEEN: Final = frozenset(["text:number", "text:script", "office:event-listeners", "text:hidden-paragraph"])
PRINT_FIELDS: Final = frozenset(
    [f"text:{name}" for name in "sheet-name page-number page-count title file-name date time".split()]
)


def link_of(element: Element) -> str:
    """A relative link starts inside the package, so "../a" lies beside the document."""
    return outward(element.get("xlink:href")).removeprefix("../")


@final
class InlineReader:
    def __init__(self, parts: Parts, styles: Styles) -> None:
        self.parts = parts
        self.ledger = parts.ledger
        self.styles = styles
        self.anchors = Anchors(parts.budget)
        self.inlines: list[Inline] = []
        self.floating: list[Element] = []  # shapes, which follow their paragraph
        self.comments: list[Element] = []
        self.notes: list[tuple[str, Element]] = []
        self.labels: set[str] = set()
        self.deletions: set[str] = set()  # the ids of tracked deletions
        self.deleting = ""
        self.after_blank = True
        self.page_number = ""
        self.has_fields = True  # a sheet's header saves only stand-ins for them, such as "???"
        self.on_white = False  # whether nothing can lie behind the paragraph but white paper

    def read(self, paragraph: Element, traits: i64) -> list[Inline]:
        self.inlines = []
        self.after_blank = True
        if paragraph.child("text:hidden-paragraph").flag("text:is-hidden"):
            traits |= HIDDEN
        self._content(paragraph, traits, "")
        return self.inlines

    def mark(self, element: Element) -> None:
        """LibreOffice may leave deleted text in place, between two marks."""
        if element.tag == "text:change-start" and element.get("text:change-id") in self.deletions:
            self.deleting = element.get("text:change-id")
        elif element.tag == "text:change-end" and element.get("text:change-id") == self.deleting:
            self.deleting = ""

    def _content(self, holder: Element, traits: i64, link: str) -> None:
        self._text(holder.text, traits, link)
        for child in holder.children:
            self.parts.budget.tick()
            self._element(child, traits, link)
            self._text(child.tail, traits, link)

    def _text(self, text: str, traits: i64, link: str) -> None:
        """6.1.2: a run of white space is one space."""
        if "  " in text or "\n" in text or "\t" in text:
            text = BLANKS.sub(" ", text)
        if self.after_blank and text.startswith(" "):
            text = text[1:]
        if text:
            self._add(text, traits, link)
            self.after_blank = text.endswith(" ")

    def _add(self, text: str, traits: i64, link: str) -> None:
        self.after_blank = False
        if self.deleting:
            return
        if traits & HIDDEN and not self.ledger.keep_hidden:
            self.ledger.hide(text)
        elif traits & (TINY | WHITE) and self._is_unreadable(traits):
            self.ledger.hide(text)
            self.inlines.append(Inline(" "))  # it still takes up room
        else:
            self.anchors.add(text)
            self.inlines.append(Inline(text, traits & VISIBLE_STYLES, link))

    def _is_unreadable(self, traits: i64) -> bool:
        blends_in = self.on_white and not traits & (SHADED | AUTOMATIC_COLOR)
        return (bool(traits & TINY) or blends_in) and not self.ledger.keep_hidden

    def _element(self, element: Element, traits: i64, link: str) -> None:
        tag = element.tag
        if tag == "text:span":
            self._content(
                element, self.styles.style("text", element.get("text:style-name")).over(traits), link
            )
        elif tag == "text:s":
            count = min(max(element.integer("text:c", 1), 1), MAX_SPACES)
            self.parts.budget.charge_text(count)
            self._add(" " * int(count), traits, link)
        elif tag == "text:tab" or tag == "text:line-break":
            self._add("\t" if tag == "text:tab" else "\n", traits, link)
        elif tag == "text:a" or tag == "draw:a":
            self._content(element, traits & ~WHITE, link_of(element))  # a link has a colour of its own
        elif tag == "text:ruby-text":
            self._add(f"({element.all_text()})", traits, link)
        elif tag == "text:hidden-text":
            is_hidden = element.flag("text:is-hidden")
            self._add(
                element.text or element.get("text:string-value"),
                traits | HIDDEN if is_hidden else traits,
                link,
            )
        elif tag == "text:page-number" and self.page_number:
            self._add(self.page_number, traits, link)
        elif tag == "text:note" or tag.startswith(("draw:", "office:annotation", "dr3d:")):
            self._attached(element, traits, link)
        elif tag not in UNSEEN and (self.has_fields or tag not in PRINT_FIELDS):
            self.mark(element)
            self._content(element, traits | HIDDEN if element.get("text:display") == "none" else traits, link)

    def _attached(self, element: Element, traits: i64, link: str) -> None:
        tag = element.tag
        if self.deleting:
            return
        if traits & HIDDEN and not self.ledger.keep_hidden:
            self.ledger.hide(element.all_text())
        elif tag == "text:note":
            label = element.child("text:note-citation").all_text().strip()[:20] or "note"
            while label in self.labels:
                label = f"{label}-{len(self.labels)}"
            self.labels.add(label)
            self.notes.append((label, element.child("text:note-body")))
            self.inlines.append(Inline(label, NOTE))
            self.after_blank = False
        elif tag == "office:annotation":
            self.comments.append(element)
            if element.get("office:name"):
                self.anchors.start(element.get("office:name"))
        elif tag == "office:annotation-end":
            self.anchors.end(element.get("office:name"))
        else:
            inlines = frame_inlines(element, self.parts, link) if tag == "draw:frame" else []
            if inlines:
                self.inlines += inlines
                self.after_blank = False
            else:
                self.floating.append(element)
