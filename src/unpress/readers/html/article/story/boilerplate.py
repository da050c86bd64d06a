"""What an element's tag, role and names say of it: that it is the article, or something around the article."""

import re
from typing import Final

from mypy_extensions import i64

from unpress.readers.html.element import Element

PLAIN: Final = 0
BODY: Final = 1  # named as an article's text
ARTICLE: Final = 2  # named as an article or the main region, which can hold more than the text
DETAIL: Final = 3  # about the article: its byline, date, tags
AROUND: Final = 4  # another part of the site
COMMENTS: Final = 5

BODY_NAMES: Final = re.compile(
    r"(?:article|entry|post|story|blog|news|markdown|rich)[-_ ]*(?:body|content|text)|(?:content|text)[-_]*body"
    r"|body[-_]*(?:text|copy|content)"
)
WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
WORDS: Final = {
    word: role
    for role, words in {
        DETAIL: """byline bylines author authors bio meta metadata date dateline timestamp time published posted
            tags tag taxonomy categories category topics credit credits copyright disclaimer disclosure
            rating ratings likes vote votes print toolbar tools actions utility""",
        AROUND: """ad ads adv advert adverts advertisement advertising adsense dfp sponsor sponsored promo promos
            promotion banner sidebar rail aside related recommended recommendations recommend recirc
            recirculation popular trending latest teaser teasers outbrain taboola share shares sharing
            sharedaddy sharebar social follow newsletter subscribe subscription signup login register
            donate cta cookie cookies consent gdpr privacy modal popup overlay nav navbar navigation menu breadcrumb
            breadcrumbs pagination pager prev previous next footer masthead search toc
            readmore nocontent noprint feedback gallery slideshow carousel slider player""",
        COMMENTS: "comment comments commentlist disqus replies reply respond discussion",
    }.items()
    for word in words.split()
}
# A class that starts so tells a post's subject or the page's state, not what the element is.
DESCRIPTIVE: Final = (
    "tag-",
    "category-",
    "author-",
    "has-",
    "with-",
    "no-",
    "is-",
    "format-",
    "topic-",
    "type-",
)
TAGS: Final = {
    **dict.fromkeys(("nav", "aside", "footer", "dialog", "button", "textarea", "label"), AROUND),
    **dict.fromkeys(("article", "main"), ARTICLE),
}
ROLES: Final = {
    **dict.fromkeys(("navigation", "complementary", "contentinfo", "banner", "search"), AROUND),
    **dict.fromkeys(("dialog", "alertdialog", "menu", "menubar", "toolbar"), AROUND),
    **dict.fromkeys(("main", "article"), ARTICLE),
    **dict.fromkeys(("note", "doc-footnote", "doc-endnotes"), PLAIN),
}
ASIDES_OF_THE_TEXT: Final = re.compile(r"footnote|admonition|callout|\b(?:note|tip|warning|caution|quote)\b")


def role_of(element: Element, known: dict[str, int]) -> i64:
    """`known` remembers the role of each list of names."""
    if element.name in ("html", "body"):
        return PLAIN
    if "articleBody" in element.get("itemprop"):
        return BODY
    declared = ROLES.get(element.get("role"))
    if declared is not None:
        return declared
    by_tag = TAGS.get(element.name, PLAIN)
    if element.name == "aside" and ASIDES_OF_THE_TEXT.search(element.classes):
        return PLAIN
    # The id of a section, heading or term is made from its title, in any words.
    is_titled = element.name not in ("div", "ul", "ol", "span", "p") or "sect" in element.classes
    name = element.get("id")
    names = element.classes if is_titled and name != "comments" else f"{element.classes} {name}"
    by_name = known.get(names)
    if by_name is None:
        by_name = known[names] = _role_by_names(names)
    return by_tag if by_tag == AROUND else by_name or by_tag


def _role_by_names(names: str) -> int:
    role = PLAIN
    listed = names.split()
    for name in listed:
        if name.startswith(DESCRIPTIVE) and (len(listed) > 3 or not name.startswith("author-")):
            continue
        own = PLAIN
        for word in WORD.findall(name):
            own = max(own, WORDS.get(word.lower(), PLAIN))
        if name.startswith("widget") or name.endswith("-widget-area"):
            own = max(own, AROUND)
        if own == PLAIN and BODY_NAMES.search(name.lower()):
            return BODY
        role = max(role, own)
    return role
