"""What content streams refer to by name, and which glyphs of each font the document uses."""

from copy import copy
from dataclasses import dataclass, field
from typing import cast

from pikepdf import Dictionary, Name, Object, Pdf, PdfError, Stream

from unpress.pdf.content.resources import ResourceCache
from unpress.pdf.fonts.font import Font
from unpress.pdf.syntax.objects import EMPTY
from unpress.tagging.content.instructions import InstructionList, read_content
from unpress.tagging.content.view import EngineView


@dataclass
class FontUse:
    """`painted` are the `codes` that leave a mark, unlike the text layer of a scan."""

    dictionary: Object
    font: Font
    page: int
    codes: set[int] = field(default_factory=set)
    painted: set[int] = field(default_factory=set)


def named(category: Object, written: bytes) -> Object:
    """The resource of this name, as a content stream writes it, or else an empty dictionary."""
    if not written:
        return Dictionary()
    try:
        key = Object.parse(written)
    except PdfError:
        return Dictionary()
    found = category.get(key) if isinstance(key, Name) else None
    return found if isinstance(found, Dictionary | Stream) else Dictionary()


class DocumentResources:
    """The fonts and forms of one document. A form's content stays as it was first read."""

    def __init__(self, pdf: Pdf, view: EngineView) -> None:
        self.pdf = pdf
        self.view = view
        self.budget = view.budget
        self.library = ResourceCache(EMPTY)
        self.fonts: dict[object, FontUse] = {}
        self.uses: dict[Font, FontUse] = {}
        self.forms: dict[tuple[int, int], InstructionList] = {}

    def font(self, dictionary: Object, page: int) -> FontUse:
        """Copies of a direct dictionary are one font, whose own `dictionary` is indirect and can replace them."""
        key = dictionary.objgen if dictionary.is_indirect else dictionary.unparse()
        if key not in self.fonts:
            font = self.library.fonts.font(self.view.view(dictionary))
            shared = dictionary if dictionary.is_indirect else self.pdf.make_indirect(copy(dictionary))
            self.fonts[key] = self.fonts[shared.objgen] = self.uses[font] = FontUse(shared, font, page)
        return self.fonts[key]

    def named_font(self, category: Object, written: bytes, page: int) -> FontUse:
        dictionary = named(category, written)
        use = self.font(dictionary, page)
        if not dictionary.is_indirect and not use.font.is_missing:
            category[cast(Name, Object.parse(written))] = use.dictionary
        return use

    def use_of(self, font: Font, page: int) -> FontUse:
        """Text that is shown before any font is set counts for a font with an empty dictionary."""
        return self.uses.get(font) or self.font(Dictionary(), page)

    def used_fonts(self) -> list[FontUse]:
        return [use for key, use in self.fonts.items() if isinstance(key, tuple) and use.codes]

    def form(self, stream: Object, resources: Object) -> InstructionList:
        content = self.forms.get(stream.objgen)
        if content is None:
            content = self.forms[stream.objgen] = read_content([stream], resources, self.view)
        else:
            self.budget.charge_pdf_stream(len(content.data))
        return content
