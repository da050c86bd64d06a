"""The content of an OpenDocument paragraph as inlines (part 3, chapters 6 and 7)."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import UNCERTAIN
from unpress.model.inlines import NOTE, PAGE_NUMBER, Inline
from unpress.model.symbol_fonts import from_private_codes, has_private_codes, is_symbol_font
from unpress.readers.office.common.anchors import Anchors
from unpress.readers.office.common.paragraphs import external_link
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.common.text_style import HIDDEN, VISIBLE_STYLES, TextStyle
from unpress.readers.office.odf.objects import frame_inlines
from unpress.readers.office.odf.styles import OdfStyles
from unpress.sources.containers.xml_element import MISSING, Element

BLANKS: Final = re.compile(r"[ \t\r\n]+")
MAX_SPACES: Final = 256
MAX_LABEL_LENGTH: Final = 20  # of a note
# Temporary style bits on inlines that may be illegible, which `blank_out` clears
FAINT: Final = 1 << 16
BLENDING: Final = 1 << 17
# Any other element, such as each of the many fields, keeps its text.
UNSEEN: Final = frozenset(["text:number", "text:script", "office:event-listeners", "text:hidden-paragraph"])
PRINT_FIELDS: Final = frozenset(
    [f"text:{name}" for name in "sheet-name page-number page-count title file-name date time".split()]
)


def link_of(element: Element) -> str:
    """The link's target. A relative one starts inside the package, so "../a" lies beside the document."""
    return external_link(element.get("xlink:href")).removeprefix("../")


def _hidden_if(is_hidden: bool, text_style: TextStyle) -> TextStyle:
    if is_hidden:
        text_style = text_style.copy()
        text_style.set(HIDDEN, True)
    return text_style


def _hiding_field(holder: Element) -> Element:
    for child in holder.children:
        field = _hiding_field(child) if child.tag == "text:span" and child.children else child
        if field.tag == "text:hidden-paragraph":
            return field
    return MISSING


@final
class InlineReader:
    def __init__(self, parts: Parts, styles: OdfStyles) -> None:
        self.parts = parts
        self.omissions = parts.omissions
        self.styles = styles
        self.anchors = Anchors(parts.budget)
        self.inlines: list[Inline] = []
        self.floating: list[Element] = []  # shapes, which follow their paragraph
        self.comments: list[Element] = []
        self.notes: list[tuple[str, Element]] = []
        self.controls: dict[str, str] = {}  # the text of each form control, by its id
        self.labels: set[str] = set()
        self.deletions: set[str] = set()  # the ids of tracked deletions
        self.deleting = ""
        self.after_blank = True
        self.page_number = ""
        self.in_margin = False  # whether it reads the headers and footers of a text
        self.has_fields = True  # a sheet's header saves only stand-ins for them, such as "???"
        self.background: i64 = UNCERTAIN  # the colour behind the paragraph
        self.marks: i64 = 0  # on any of its inlines
        self.size: i64 = 0  # of its longest run, in half-points
        self.longest: i64 = 0

    def read(self, paragraph: Element, text_style: TextStyle) -> list[Inline]:
        self.inlines = []
        self.after_blank = True
        self.marks = 0
        self.longest = 0
        is_hidden = _hiding_field(paragraph).flag("text:is-hidden")
        self._content(paragraph, _hidden_if(is_hidden, text_style), "")
        return self.inlines

    def blank_out(self, unreadable: i64) -> None:
        """Replaces the text that has these marks with a space, and clears all marks."""
        for inline in self.inlines:
            if inline.style & unreadable:
                self.omissions.hide(inline.text)
                inline.text, inline.style, inline.link = " ", 0, ""
            inline.style &= VISIBLE_STYLES

    def marks_for(self, text_style: TextStyle) -> i64:
        if self.omissions.keep_hidden:
            return 0
        if text_style.traits & HIDDEN or text_style.is_faint():
            return FAINT
        return BLENDING if text_style.blends_into(self.background) else 0

    def note_deletion(self, element: Element) -> None:
        """Notes the start or end of a tracked deletion, whose text LibreOffice may leave in place."""
        if element.tag == "text:change-start" and element.get("text:change-id") in self.deletions:
            self.deleting = element.get("text:change-id")
        elif element.tag == "text:change-end" and element.get("text:change-id") == self.deleting:
            self.deleting = ""

    def _content(self, holder: Element, text_style: TextStyle, link: str) -> None:
        self._text(holder.text, text_style, link)
        for child in holder.children:
            self.parts.budget.tick()
            self._element(child, text_style, link)
            self._text(child.tail, text_style, link)

    def _text(self, text: str, text_style: TextStyle, link: str) -> None:
        """6.1.2: a run of white space is one space."""
        if "  " in text or "\n" in text or "\t" in text:
            text = BLANKS.sub(" ", text)
        if self.after_blank and text.startswith(" "):
            text = text[1:]
        if text:
            if text_style.font and is_symbol_font(text_style.font) and has_private_codes(text):
                text = from_private_codes(text, text_style.font)
            self._add(text, text_style, link)
            self.after_blank = text.endswith(" ")

    def _add(self, text: str, text_style: TextStyle, link: str) -> None:
        self.after_blank = False
        if self.deleting:
            return
        if text_style.traits & HIDDEN and not self.omissions.keep_hidden:
            self.omissions.hide(text)
        else:
            marks = self.marks_for(text_style)
            self.marks |= marks
            if len(text) > self.longest:
                self.longest, self.size = len(text), text_style.size
            self.anchors.add(" " if marks else text)
            self.inlines.append(Inline(text, text_style.traits & VISIBLE_STYLES | marks, link))

    def styled(self, element: Element, text_style: TextStyle) -> TextStyle:
        return self.styles.style("text", element.get("text:style-name")).text_style.over(text_style)

    def _element(self, element: Element, text_style: TextStyle, link: str) -> None:
        tag = element.tag
        if tag == "text:span":
            self._content(element, self.styled(element, text_style), link)
        elif tag == "text:s":
            count = min(max(element.integer("text:c", 1), 1), MAX_SPACES)
            self.parts.budget.charge_text(count)
            self._add(" " * int(count), text_style, link)
        elif tag == "text:tab" or tag == "text:line-break":
            self._add("\t" if tag == "text:tab" else "\n", text_style, link)
        elif tag == "text:a" or tag == "draw:a":
            text_style = text_style.copy()
            text_style.color = UNCERTAIN  # a link has a colour of its own
            self._content(element, text_style, link_of(element))
        elif tag == "text:ruby-text":
            text_style = self.styled(element, text_style)
            self._add("(", text_style, link)
            self._content(element, text_style, link)
            self._add(")", text_style, link)
        elif tag == "text:hidden-text":
            text = element.text or element.get("text:string-value")
            self._add(text, _hidden_if(element.flag("text:is-hidden"), text_style), link)
        elif self.in_margin and (tag == "text:page-number" or tag == "text:page-count"):
            text_style = text_style.copy()
            text_style.traits |= PAGE_NUMBER
            self._add(element.text or "#", text_style, link)
        elif tag == "text:page-number" and self.page_number:
            self._add(self.page_number, text_style, link)
        elif tag == "draw:control" and element.get("draw:control") in self.controls:
            text = self.controls[element.get("draw:control")]
            self.parts.budget.charge_text(len(text))
            self._add(text, text_style, link)
        elif tag.endswith("fieldmark"):
            from unpress.readers.office.odf.forms import fieldmark_text

            self._add(fieldmark_text(element), text_style, link)
        elif tag == "text:note" or tag.startswith(("draw:", "office:annotation", "dr3d:")):
            self._attached(element, text_style, link)
        elif tag not in UNSEEN and (self.has_fields or tag not in PRINT_FIELDS):
            self.note_deletion(element)
            self._content(element, _hidden_if(element.get("text:display") == "none", text_style), link)

    def _attached(self, element: Element, text_style: TextStyle, link: str) -> None:
        tag = element.tag
        if self.deleting:
            return
        is_hidden = text_style.traits & HIDDEN != 0 or element.get("draw:display") == "none"
        if is_hidden and not self.omissions.keep_hidden:
            self.omissions.hide(element.all_text())
        elif tag == "text:note":
            label = element.child("text:note-citation").all_text().strip()[:MAX_LABEL_LENGTH] or "note"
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
            inlines = frame_inlines(element, self.parts, self.styles, link) if tag == "draw:frame" else []
            if inlines:
                self.inlines += inlines
                self.after_blank = False
            else:
                self.floating.append(element)
