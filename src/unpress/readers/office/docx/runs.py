"""The content of a paragraph as inlines, with tracked changes accepted and hidden text counted."""

from typing import Final, final

from unpress.model.inlines import NOTE, Inline
from unpress.readers.office.common.text_style import HIDDEN, TextStyle
from unpress.readers.office.docx.drawings import Drawing, Floating
from unpress.readers.office.docx.notes import NoteParts
from unpress.readers.office.docx.styles import (
    DocxStyles,
    apply_properties,
    is_on,
    value_of,
    with_character_style,
)
from unpress.readers.office.ooxml.package import Part, alternative
from unpress.readers.office.ooxml.text import math_inline
from unpress.readers.office.word.document import WordDocument
from unpress.readers.office.word.fields import check_box
from unpress.readers.office.word.inlines import InlineCollector
from unpress.sources.containers.xml_element import MISSING, Element

CHARACTERS: Final = {"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
DRAWINGS: Final = frozenset(["w:drawing", "w:pict", "w:object"])
# Everything else in a paragraph, known or not, is searched for runs.
UNSEEN: Final = frozenset(
    ["w:pPr", "w:del", "w:moveFrom", "w:sdtPr", "w:sdtEndPr", "w:delText", "w:delInstrText"]
)


@final
class RunReader:
    def __init__(self, part: Part, styles: DocxStyles, notes: NoteParts, document: WordDocument) -> None:
        self.part = part
        self.omissions = part.omissions
        self.styles = styles
        self.notes = notes
        self.anchors = document.anchors
        self.text = InlineCollector(document)
        self.floating: list[Floating] = []
        self.text_style = TextStyle()  # of the paragraph

    def read(self, paragraph: Element, text_style: TextStyle) -> None:
        """Adds to `text` and `floating`."""
        self.text_style = text_style
        self.text.instructions = 0  # so that a field which never ends hides no more than its paragraph
        self._content(paragraph, "")

    def _content(self, holder: Element, link: str) -> None:
        for child in holder.children:
            self.part.budget.tick()
            tag = child.tag
            if tag == "w:r":
                self._run(child, self._style_of(child.child("w:rPr"), self.text_style).for_script(), link)
            elif tag in UNSEEN:
                continue
            elif tag == "w:hyperlink":
                target, place = self.part.link(child.get("r:id")), child.get("w:anchor")
                self._content(child, f"{target}#{place}" if target and place else target or link)
            elif tag == "w:fldSimple":
                self.text.begin_field()
                self.text.fields[-1].add_instruction(child.get("w:instr"))
                self.text.begin_result()
                self._content(child, link)
                self.text.end_field(self.text_style, link)
            elif tag == "m:oMath":
                self.text.inlines.append(math_inline(child, self.omissions, self._hides_sign))
            elif tag == "mc:AlternateContent":
                self._content(alternative(child), link)
            elif tag == "w:subDoc":
                self.omissions.unsupported("a linked subdocument")
            elif child.children:
                self._content(child, link)
            else:
                self.note_comment_range(child)

    def note_comment_range(self, element: Element) -> None:
        if element.tag == "w:commentRangeStart":
            self.anchors.start(element.get("w:id"))
        elif element.tag == "w:commentRangeEnd":
            self.anchors.end(element.get("w:id"))

    def _hides_sign(self, holder: Element) -> bool:
        properties = holder.child("w:rPr")
        if not properties.children:  # a tracked insertion lies inside a math run
            properties = holder.child("w:ins").child("w:rPr")
        return self.text.is_unseen(self._style_of(properties, self.text_style))

    def hides_label(self, mark: Element, level: Element) -> bool:
        """Whether a list number is illegible. The list level's style overrides the paragraph mark's (17.9.24).

        A hidden mark does not hide the number: that is how a run-in heading is made.
        """
        text_style = self._style_of(level, self._style_of(mark, self.text_style))
        return text_style.is_illegible(self.text.background) and not self.omissions.keep_hidden

    def _style_of(self, properties: Element, outer: TextStyle) -> TextStyle:
        if not properties.children:
            return outer
        name = value_of(properties, "w:rStyle")
        text_style = with_character_style(outer, self.styles.other(name).text_style) if name else outer.copy()
        apply_properties(text_style, properties)
        return text_style

    def _run(self, run: Element, text_style: TextStyle, link: str) -> None:
        for child in run.children:
            tag = child.tag
            if tag == "w:t":
                self._text(child.text, text_style, link)
            elif tag == "w:rPr":
                continue
            elif tag in CHARACTERS:
                self.text.add(CHARACTERS[tag], text_style, link)
            elif tag == "w:fldChar":
                self._field_mark(child, text_style, link)
            elif tag == "w:instrText":
                if self.text.fields:
                    self.text.fields[-1].add_instruction(child.text)
            elif tag == "mc:AlternateContent":
                self._run(alternative(child), text_style, link)
            elif tag not in UNSEEN:
                self._special(child, text_style, link)

    def _text(self, text: str, text_style: TextStyle, link: str) -> None:
        self.text.add_text(text.replace("\n", " ") if "\n" in text else text, text_style, link)

    def _field_mark(self, mark: Element, text_style: TextStyle, link: str) -> None:
        kind = mark.get("w:fldCharType")
        if kind == "begin":
            self.text.begin_field(_form_text(mark.child("w:ffData")))
        elif kind == "end":
            self.text.end_field(text_style, link)
        else:
            self.text.begin_result()

    def _special(self, element: Element, text_style: TextStyle, link: str) -> None:
        tag = element.tag
        hidden = self.text.is_hidden(text_style)
        if tag in DRAWINGS:
            drawing = Drawing(self.part, element, text_style.traits & HIDDEN != 0)
            for image in drawing.images:
                self.text.add_object(image, text_style, link)
            self.floating += drawing.floating
        elif tag == "w:footnoteReference" or tag == "w:endnoteReference":
            notes = self.notes.footnotes if tag == "w:footnoteReference" else self.notes.endnotes
            if hidden:
                self.omissions.hide("*")  # the mark
            elif label := notes.cite(element.get("w:id")):
                self.text.inlines.append(Inline(label, NOTE))
        elif tag == "w:commentReference":
            self.notes.comments.cite(element.get("w:id"))
        elif tag == "w:sym" or tag == "w16se:symEx":
            prefix = tag.partition(":")[0]
            code = _hexadecimal(element.get(prefix + ":char"))
            self.text.add_symbol(code, element.get(prefix + ":font"), text_style, link)
        elif tag == "w:ruby" and hidden:
            self.omissions.hide(element.all_text())
        elif tag == "w:ruby":
            self._content(element.child("w:rubyBase"), link)
            self.text.add("(", text_style, link)
            self._content(element.child("w:rt"), link)
            self.text.add(")", text_style, link)
        elif tag == "w:contentPart":
            self.omissions.unsupported("handwriting")
        elif element.children:
            self._run(element, text_style, link)
        elif element.text.strip():
            self._text(element.text, text_style, link)


def _form_text(form: Element) -> str:
    """What a legacy check box or drop-down list shows, from its w:ffData."""
    box, choices = form.child("w:checkBox"), form.child("w:ddList")
    if box is not MISSING:
        return check_box(is_on(box, "w:default" if box.child("w:checked") is MISSING else "w:checked"))
    entries = choices.all("w:listEntry")
    chosen = choices.child("w:result").integer("w:val", choices.child("w:default").integer("w:val"))
    return entries[chosen].get("w:val") if 0 <= chosen < len(entries) else ""


def _hexadecimal(text: str) -> int:
    try:
        return int(text[:8], 16)
    except ValueError:
        return 0
