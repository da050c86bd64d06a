"""Reduces lexbor's tree to Elements: what a person sees, no deeper than the nesting limit."""

import re
from typing import Final, final

from mypy_extensions import i64, mypyc_attr
from selectolax.lexbor import LexborNode

from unpress.model.inlines import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.html import tags
from unpress.readers.html.article.navigation import is_plain_menu
from unpress.readers.html.convert.fields import shown_value
from unpress.readers.html.convert.languages import code_language
from unpress.readers.html.css.boxes import UTILITY_CLASSES, apply_styles
from unpress.readers.html.css.declarations import INHERITED, Declarations
from unpress.readers.html.css.stylesheet import Stylesheet
from unpress.readers.html.css.visibility import GONE, PAGE_LEVELS, VISIBLE, Visibility, visibility_of
from unpress.readers.html.element import NO_ATTRIBUTES, NO_CHILDREN, Element, text_element
from unpress.readers.html.prescan.markup import PLAIN_SUFFIX
from unpress.readers.html.streamed import StreamedParts, after_fallback
from unpress.runtime.context import Context

STYLES: Final = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), ITALIC),
    **dict.fromkeys(("s", "strike", "del"), STRIKE),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    "sup": SUPERSCRIPT,
    "sub": SUBSCRIPT,
}
# What a class does, by the convention of frameworks whose style sheets are not in the page.
FOR_SCREEN_READERS: Final = 1
DECORATION: Final = 2
FORMULA: Final = 3
CLASS_MEANINGS: Final = {
    name: meaning
    for meaning, names in {
        FOR_SCREEN_READERS: """sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only
            element-invisible show-for-sr skip-link""",
        DECORATION: """linenos lineno line-numbers-rows rouge-gutter headerlink mw-editsection MathJax_Preview
            katex-html material-icons material-symbols-outlined""",
        FORMULA: "math katex mwe-math-element MathJax",
    }.items()
    for name in names.split()
}
LONGEST_DECORATION: Final = 200
SHORTEST_FALLBACK: Final = 150  # more than a plea to turn on JavaScript
SHORTEST_CLOAKED: Final = 1000  # characters
FEWEST_CLOAKED_BLOCKS: Final = 5
ANY_WORD: Final = re.compile(r"\w")
LINE_BREAK: Final = Element(tags.BREAK, "br", NO_ATTRIBUTES, NO_CHILDREN, "")
NO_STYLES: Final[list[Declarations]] = []
ONE_SPACE: Final = text_element(" ")


@final
class Kind:
    """What follows from a tag's name alone."""

    def __init__(self, tag: str) -> None:
        self.name = tag.lower().removesuffix(PLAIN_SUFFIX)
        self.kind: i64 = tags.KINDS.get(self.name, tags.INLINE)
        self.style: i64 = STYLES.get(self.name, 0)
        if self.name in ("-comment", "-doctype", "epub:case", "case"):
            self.kind = tags.SKIPPED
        elif self.name == "-text":
            self.kind = tags.TEXT


@final
class Classes:
    """One value of the `class` attribute. `utility` is what Tailwind's or Bootstrap's classes in it declare."""

    def __init__(self, names: frozenset[str], meaning: i64, utility: Declarations | None) -> None:
        self.utility = utility
        self.names = names
        self.meaning = meaning


@final
@mypyc_attr(acyclic=True)
class Level:
    """An element that is being filled."""

    def __init__(self, element: Element, visibility: Visibility) -> None:
        self.element = element
        self.visibility = visibility
        self.next: LexborNode | None = None
        self.has_hidden_child = False
        self.decorations = NO_CHILDREN


@final
class TreeBuilder:
    """`excluded` and `included` hold lexbor's ids of nodes. `selected` gathers the outermost included ones."""

    def __init__(self, context: Context, sheet: Stylesheet, excluded: set[int], included: set[int]) -> None:
        self.budget = context.budget
        self.keep_hidden = context.options.keep_hidden
        self.sheet = sheet
        self.skips_menus = False
        self.excluded = excluded
        self.included = included
        self.selected: list[Element] = []
        self.selection: Element | None = None  # the open one
        self.kinds: dict[int, Kind] = {}
        self.inline_styles: dict[str, Declarations] = {}
        self.classes: dict[str, Classes] = {}
        self.spaced: dict[str, Element] = {}
        self.levels: list[Level] = []
        self.ancestors: list[Element] = []
        self.fallback: Element | None = None  # the longest <noscript>
        self.hidden_count: i64 = 0
        self.flattened = False
        self.streamed: StreamedParts | None = None
        self.cloak: LexborNode | None = None  # the hidden element with an <h1> or <main>, and the most text
        self.cloak_length: i64 = 0
        self.has_title = False  # an <h1> that is shown, and is no link to the home page
        self.uncloaked = 0  # lexbor's id of one that is shown after all

    def build(self, node: LexborNode | None, skips_menus: bool) -> Element:
        self.skips_menus = skips_menus
        self.hidden_count = 0
        self.selected = []
        if self.streamed is not None:
            self.streamed.placed.clear()
        root = Element(tags.BLOCK, "", NO_ATTRIBUTES, [], "")
        self._descend(root, VISIBLE, node)
        while self.levels:
            self.budget.tick()
            level = self.levels[-1]
            child = level.next
            if child is None:
                self._close()
            else:
                level.next = child.next
                self._visit(child, level)
        if self.fallback is not None and self.fallback.length > root.length + SHORTEST_FALLBACK:
            root.append(self.fallback)  # scripts would have built the page, so this is all there is
        return root

    def uncloak(self, root: Element) -> bool:
        """Whether the page hides its whole article until a script has run, and so should be built again with it.

        That element has the title or the main region, several paragraphs, and more text than all that is shown,
        which has no title.
        """
        cloak = self.cloak
        least = max(SHORTEST_CLOAKED, root.length - root.link_length)
        if cloak is None or self.has_title or self.cloak_length < least:
            return False
        self.uncloaked = cloak.mem_id if len(cloak.css("p, li")) >= FEWEST_CLOAKED_BLOCKS else 0
        return self.uncloaked != 0

    def _descend(self, element: Element, visibility: Visibility, first: LexborNode | None) -> None:
        level = Level(element, visibility)
        level.next = first
        self.levels.append(level)
        self.ancestors.append(element)

    def _visit(self, node: LexborNode, parent: Level) -> None:
        tag_id: int = node.tag_id
        kind = self.kinds.get(tag_id)
        if kind is None:
            kind = self.kinds[tag_id] = Kind(node.tag or "-comment")
        if kind.kind == tags.TEXT:
            text = self._text(node.text_content or "")
            if parent.visibility.hides_text and text.length:
                self.hidden_count += 1 if ANY_WORD.search(text.text) else 0
                text = ONE_SPACE
            parent.element.append(text)
        elif self.streamed is not None and self._place_streamed(node, kind, parent, self.streamed):
            return
        elif kind.kind != tags.SKIPPED and not (self.excluded and node.mem_id in self.excluded):
            element = Element(kind.kind, kind.name, node.attributes, [], "")
            element.style = kind.style
            if not (self.skips_menus and kind.kind == tags.BLOCK and is_plain_menu(element, node)):
                self._open(node, element, parent)

    def _place_streamed(self, node: LexborNode, kind: Kind, parent: Level, streamed: StreamedParts) -> bool:
        """Whether the node is a part that is read in its place, or that place."""
        part = streamed.take(node) if kind.name == "template" else None
        if part is not None:
            parent.next = after_fallback(node)
            element = Element(tags.INLINE, "span", NO_ATTRIBUTES, [], "")
            if self._is_too_deep():
                element.children = parent.element.children
            self._descend(element, parent.visibility, part.first_child)
        return part is not None or (kind.name == "div" and node.mem_id in streamed.holders)

    def _text(self, text: str) -> Element:
        """Half of a page's texts are the same few indents, which share an Element each."""
        if not text or ord(text[len(text) - 1]) > ord(" ") or ord(text[0]) > ord(" "):
            return text_element(text)
        element = self.spaced.get(text)
        if element is None:
            element = self.spaced[text] = text_element(text)
        return element

    def _open(self, node: LexborNode, element: Element, parent: Level) -> None:
        meaning: i64 = 0
        inline: Declarations | None = None
        if element.attributes:
            meaning = self._classify(element)
            inline = self._inline_style(element)
        if meaning == DECORATION or (element.name == "script" and "math/tex" not in element.get("type")):
            return
        visibility = parent.visibility
        if not self.keep_hidden and meaning == FOR_SCREEN_READERS:
            visibility = GONE
        elif not self.keep_hidden:
            visibility = visibility_of(element, self.ancestors, inline, visibility, self.sheet)
        if visibility.ways and not parent.visibility.ways and element.kind == tags.BLOCK:
            if self.uncloaked and node.mem_id == self.uncloaked:
                visibility = parent.visibility
            elif not self.has_title and node.css_first("h1, main") is not None:
                length: i64 = len(node.text(strip=True))
                if length > self.cloak_length:
                    self.cloak, self.cloak_length = node, length
        if visibility.ways & ~INHERITED:
            parent.has_hidden_child = True
            if ANY_WORD.search(node.text()):
                self.hidden_count += 1
            return
        self._style(element, inline, parent.element)
        is_selected = bool(self.included) and self.selection is None and node.mem_id in self.included
        if (element.kind == tags.MATH or meaning == FORMULA) and not visibility.hides_text:
            formula = self._formula(node, element, visibility)
            if formula is not None:
                parent.element.append(formula)
                if is_selected:
                    self.selected.append(formula)
                return
        if is_selected:
            self.selection = element
            self.selected.append(element)
        if element.kind == tags.MATH:
            element.kind = tags.INLINE
        elif element.kind == tags.FIELD:
            if not visibility.hides_text and (value := shown_value(element, node)):
                element.append(text_element(value))
            self._descend(element, visibility, None)
            return
        elif element.kind == tags.PICTURE:
            element.has_media = not visibility.ways
        elif element.kind == tags.PREFORMATTED:
            element.attributes["data-language"] = code_language(element, node, self.ancestors)
        if self._is_too_deep():
            element.children = parent.element.children
            self._flatten(element)
        self._descend(element, visibility, node.first_child)

    def _formula(self, node: LexborNode, element: Element, visibility: Visibility) -> Element | None:
        from unpress.readers.html.convert.formulas import formula_in

        def hidden_in(math: LexborNode) -> set[int]:
            hidden: set[int] = set()
            if not self.keep_hidden:
                self._find_hidden(math, element, visibility, hidden)
            return hidden

        return formula_in(node, element, self.budget, hidden_in)

    def _find_hidden(self, node: LexborNode, element: Element, outer: Visibility, hidden: set[int]) -> None:
        """Gathers the ids of a formula's hidden elements. Past the nesting limit it is read as plain elements."""
        if len(self.ancestors) > len(self.levels) + self.budget.max_depth:
            return
        self.ancestors.append(element)
        for child in node.iter():
            self.budget.tick()
            inner = Element(tags.INLINE, child.tag or "", child.attributes, NO_CHILDREN, "")
            if child.is_element_node and not inner.name.startswith("annotation"):
                self._classify(inner)
                visibility = outer
                if not outer.ways & ~INHERITED:
                    inline = self._inline_style(inner)
                    visibility = visibility_of(inner, self.ancestors, inline, outer, self.sheet)
                if visibility.hides_text:
                    hidden.add(child.mem_id)
                    self.hidden_count += 1 if ANY_WORD.search(child.text(deep=False)) else 0
                self._find_hidden(child, inner, visibility, hidden)
        self.ancestors.pop()

    def _classify(self, element: Element) -> i64:
        """Returns what its classes mean."""
        element.classes = element.get("class")
        if not element.classes:
            return 0
        classes = self._classes(element.classes)
        element.class_names = classes.names
        return classes.meaning

    def _is_too_deep(self) -> bool:
        return len(self.levels) > self.budget.max_depth + 2  # <html> and <body> do not count

    def _flatten(self, flattened: Element) -> None:
        """A line break stands for each end of a block past the nesting limit."""
        self.flattened = True
        if flattened.kind >= tags.BLOCK or flattened.kind == tags.BREAK:
            flattened.children.append(LINE_BREAK)

    def _close(self) -> None:
        level = self.levels.pop()
        element = self.ancestors.pop()
        if level.decorations and not level.has_hidden_child:
            self._drop_decorations(level)
        if element is self.selection:
            self.selection = None
        if not self.levels:
            return
        parent = self.levels[-1]
        if self._is_too_deep():
            self._flatten(element)
            parent.element.length += element.length
            return
        if element.kind == tags.LINK and "href" in element.attributes:
            element.link_length = element.length
        if element.name == "h1" and element.length > element.link_length:
            self.has_title = True
        if element.name == "noscript":
            if self.fallback is None or element.length > self.fallback.length:
                self.fallback = element
            return
        if 0 < element.length <= LONGEST_DECORATION and element.get("aria-hidden") == "true":
            if not self.keep_hidden and not element.has_media:
                if parent.decorations is NO_CHILDREN:
                    parent.decorations = []
                parent.decorations.append(element)
        parent.element.append(element)

    def _drop_decorations(self, level: Level) -> None:
        """Empties the aria-hidden children: icons and repeats. Beside a hidden sibling, they are the visible text."""
        for decoration in level.decorations:
            level.element.length -= decoration.length
            level.element.link_length -= decoration.link_length
            decoration.length = decoration.link_length = 0
            self.hidden_count += 1 if ANY_WORD.search(decoration.all_text()) else 0
            decoration.children = []

    def _classes(self, text: str) -> Classes:
        classes = self.classes.get(text)
        if classes is None:
            self.sheet.usage.hold(2 + len(text) // 4)
            names = text.split()
            meaning = 0
            for name in names:
                self.budget.tick()
                self.sheet.see_class(name)
                meaning = meaning or CLASS_MEANINGS.get(name, 0)
            implied = [UTILITY_CLASSES[name] for name in names if name in UTILITY_CLASSES]
            is_implied = bool(implied) and self.sheet.has_unseen_rules
            utility = self._declarations(";".join(implied)) if is_implied else None
            classes = self.classes[text] = Classes(frozenset(names), meaning, utility)
        return classes

    def _inline_style(self, element: Element) -> Declarations | None:
        text = element.get("style")
        return self._declarations(text) if text else None

    def _declarations(self, text: str) -> Declarations:
        style = self.inline_styles.get(text)
        if style is None:
            style = self.inline_styles[text] = Declarations(text, self.budget)
        return style

    def _style(self, element: Element, inline: Declarations | None, parent: Element) -> None:
        """Applies CSS. A block without a class or id gets no rules, as one for all paragraphs is no emphasis."""
        styles = NO_STYLES
        if self.sheet.styling.rules and len(self.ancestors) > PAGE_LEVELS and element.kind != tags.PICTURE:
            if element.classes or element.kind <= tags.LINK or "id" in element.attributes:
                styles = self.sheet.styles(element, self.ancestors)
        utility = self.classes[element.classes].utility if element.classes else None
        if utility is not None:
            styles = [*styles, utility]
        if inline is not None:
            styles = [*styles, inline]
        if styles:
            apply_styles(element, styles, parent)
