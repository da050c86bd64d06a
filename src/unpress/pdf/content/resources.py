"""The named resources of content streams (7.8.3). Each is read once, by the key that the scanner gives."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.model.boxes import everywhere
from unpress.pdf.content.graphics.colors import DIRECT, DIRECT_FAMILIES, OTHER, space_kind
from unpress.pdf.content.graphics.patterns import shows_text
from unpress.pdf.content.plane import as_box, as_matrix
from unpress.pdf.content.state import BLEND_MODE, OVERPRINT, SOFT_MASK, GraphicsState
from unpress.pdf.content.visibility.layers import Layers
from unpress.pdf.fonts.font import Font
from unpress.pdf.fonts.library import FontLibrary
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import EMPTY, Dictionary, as_dictionary, as_number
from unpress.pdf.syntax.tokens import keys_of
from unpress.runtime.budget import BYTES_PER_NODE, NODES_PER_BLOCK

MOST_RECENT_FONTS: Final = 48
LARGEST_CACHED_FORM: Final = 1 << 16
LEAST_FORM_CHARGE: Final = 256  # bytes, so that empty forms which call each other cost something too
DIRECT_SPACES: Final = keys_of(*DIRECT_FAMILIES)


@final
class XObject:
    def __init__(self, stream: Dictionary, layers: Layers) -> None:
        self.stream = stream
        self.is_image = stream.is_name("Subtype", "Image")
        self.is_form = stream.stream_start >= 0 and not self.is_image and not stream.is_name("Subtype", "PS")
        self.is_off = layers.is_off(stream.child("OC"))
        self.matrix = as_matrix(stream.numbers("Matrix"))
        self.box = as_box(stream.numbers("BBox"), everywhere())
        self.is_group = stream.has("Group")
        self.resources = stream.child("Resources")
        self.tags_key = stream.integer("StructParents", -1)
        self.content: bytes | None = None
        self.image_name: str | None = None

    def read_content(self) -> bytes:
        content = self.content
        budget = self.stream.source.store.budget
        if content is not None:
            budget.charge_pdf_stream(max(len(content), LEAST_FORM_CHARGE))
            return content
        content = decode(self.stream)
        budget.charge_pdf_stream(max(LEAST_FORM_CHARGE - len(content), 0))
        if len(content) <= LARGEST_CACHED_FORM:
            self.stream.source.store.weigh(i64(len(content)) // BYTES_PER_NODE)
            self.content = content
        return content


@final
class StateChange:
    """A dictionary of graphics state parameters (8.4.5). A negative number stands for no change."""

    def __init__(self, entries: Dictionary, fonts: FontLibrary) -> None:
        self.fill_alpha = entries.number("ca", -1.0)
        self.stroke_alpha = entries.number("CA", -1.0)
        self.line_width = entries.number("LW", -1.0)
        modes = entries.array("BM")
        is_mixed = bool(modes) and modes[0] != "Normal" and modes[0] != "Compatible"
        self.blending = _bits(
            is_mixed, not entries.child("SMask").is_empty(), entries.flag("op") or entries.flag("OP")
        )
        self.stated_blending = _bits(
            bool(modes), entries.has("SMask"), entries.has("op") or entries.has("OP")
        )
        mask = entries.child("SMask").child("G")
        self.mask_with_text: Dictionary | None = mask if mask.stream_start >= 0 and shows_text(mask) else None
        font = entries.array("Font")
        self.font: Font | None = fonts.font(as_dictionary(font[0])) if len(font) == 2 else None
        self.font_size = as_number(font[1], 1.0) if len(font) == 2 else 1.0

    def apply(self, state: GraphicsState) -> None:
        if self.fill_alpha >= 0.0:
            state.fill_alpha = self.fill_alpha
        if self.stroke_alpha >= 0.0:
            state.stroke_alpha = self.stroke_alpha
        if self.line_width >= 0.0:
            state.line_width = self.line_width
        state.blending = state.blending & ~self.stated_blending | self.blending
        if self.font is not None:
            state.font = self.font
            state.font_size = self.font_size


def _bits(mode: bool, mask: bool, overprint: bool) -> i64:
    return (BLEND_MODE if mode else 0) | (SOFT_MASK if mask else 0) | (OVERPRINT if overprint else 0)


@final
class Resources:
    def __init__(self, dictionary: Dictionary) -> None:
        dictionary.source.store.weigh(NODES_PER_BLOCK)
        self.dictionary = dictionary
        self.categories: dict[str, Dictionary] = {}
        self.font_keys = vec[i64]()  # of the fonts used last, which are searched faster than a dictionary
        self.fonts = vec[Font]()
        self.objects: dict[int, XObject] = {}
        self.changes: dict[int, StateChange] = {}
        self.spaces: dict[int, int] = {}
        self.patterns: dict[int, bool] = {}

    def category(self, name: str) -> Dictionary:
        category = self.categories.get(name)
        if category is None:
            category = self.categories[name] = self.dictionary.child(name)
        return category

    def remember_font(self, key: i64, font: Font) -> None:
        if len(self.fonts) == MOST_RECENT_FONTS:
            self.font_keys = vec[i64]()
            self.fonts = vec[Font]()
        self.font_keys = append(self.font_keys, key)
        self.fonts = append(self.fonts, font)

    def has(self, category: str, key: i64) -> bool:
        return self.category(category).find(key) >= 0

    def get(self, category: str, key: i64) -> object:
        entries = self.category(category)
        return entries.value_at(entries.find(key))

    def space(self, key: i64) -> i64:
        kind = self.spaces.get(key)
        if kind is None:
            kind = DIRECT if key in DIRECT_SPACES else OTHER
            if self.has("ColorSpace", key):
                kind = space_kind(self.get("ColorSpace", key), self.dictionary)
            self.dictionary.source.store.weigh(1)
            self.spaces[key] = kind
        return kind

    def pattern_shows_text(self, key: i64) -> bool:
        if key not in self.patterns and self.has("Pattern", key):
            self.patterns[key] = shows_text(as_dictionary(self.get("Pattern", key)))
        return self.patterns.get(key, False)


@final
class ResourceCache:
    """What the pages of one document share."""

    def __init__(self, catalog: Dictionary) -> None:
        self.fonts = FontLibrary()
        self.missing_font = self.fonts.font(EMPTY)
        self.layers = Layers(catalog)
        self.resource_sets: dict[int, Resources] = {}
        self.objects: dict[int, XObject] = {}

    def resources(self, dictionary: Dictionary) -> Resources:
        resources = self.resource_sets.get(dictionary.identity)
        if resources is None:
            resources = self.resource_sets[dictionary.identity] = Resources(dictionary)
        return resources

    def font(self, resources: Resources, fallback: Resources, key: i64) -> Font:
        """Viewers look in the page's resources, the `fallback`, for what a form does not list."""
        for index in range(len(resources.font_keys)):
            if resources.font_keys[index] == key:
                return resources.fonts[index]
        fonts = resources.category("Font")
        position = fonts.find(key)
        if position < 0:
            return self.missing_font if fallback is resources else self.font(fallback, fallback, key)
        font = self.fonts.font_at(fonts, position)
        resources.remember_font(key, font)
        return font

    def xobject(self, resources: Resources, fallback: Resources, key: i64) -> XObject | None:
        found = resources.objects.get(key)
        if found is not None:
            return found
        if not resources.has("XObject", key):
            return None if fallback is resources else self.xobject(fallback, fallback, key)
        found = resources.objects[key] = self.wrap(as_dictionary(resources.get("XObject", key)))
        return found

    def wrap(self, stream: Dictionary) -> XObject:
        found = self.objects.get(stream.identity)
        if found is None:
            found = self.objects[stream.identity] = XObject(stream, self.layers)
        return found

    def state_change(self, resources: Resources, key: i64) -> StateChange:
        change = resources.changes.get(key)
        if change is None:
            resources.dictionary.source.store.weigh(1)
            change = resources.changes[key] = StateChange(
                as_dictionary(resources.get("ExtGState", key)), self.fonts
            )
        return change

    def forget(self) -> None:
        self.fonts.forget()
        self.resource_sets.clear()
        self.objects.clear()
