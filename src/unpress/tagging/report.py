"""What tagging did, and what still needs a person or the source file."""

import json
from dataclasses import asdict, dataclass, field
from typing import Final

from unpress.model.characters import visible
from unpress.model.geometry import Box

# Each code, whether it withholds the PDF/UA identifier, and the remedy.
CODES: Final[dict[str, tuple[bool, str]]] = {
    "missing_description": (True, "describe it in the file for --descriptions"),
    "guessed_labels": (True, "check them in the file from --report, and give that as --descriptions"),
    "missing_language": (True, "give it with --language"),
    "missing_title": (True, "give it with --title"),
    "font_not_embedded": (True, "export the source again with its fonts embedded"),
    "font_defect": (True, "export the source again, or with another font"),
    "unmapped_glyphs": (True, "export the source again, or with another font"),
    "unread_content": (True, "tag that content by hand, or run OCR on a scan first"),
    "forbidden_feature": (True, "remove it from the source"),
    "kept_language": (False, "change it in the source if it is wrong"),
    "pictures_behind_text": (False, "check that they carry no meaning"),
    "vision_failed": (False, "try again, or describe it yourself"),
    "broken_signature": (False, "sign the tagged file again"),
}


@dataclass(frozen=True)
class Finding:
    """`blocking` says whether it withholds the PDF/UA identifier."""

    code: str
    detail: str
    remedy: str
    blocking: bool
    page: int | None = None

    def __str__(self) -> str:
        place = "" if self.page is None else f"page {self.page}: "
        return f"{place}{self.detail}; {self.remedy}"


@dataclass
class Described:
    """A figure, field or annotation. `origin` is "user", "document", "vision", "caption", "label" or empty."""

    id: str
    page: int
    bbox: Box
    description: str | None = ""  # None for a figure that the user calls decoration
    origin: str = ""


@dataclass
class TagReport:
    """`pdfua` says whether the file carries the PDF/UA-1 identifier. `elements` counts each type of tag."""

    pdfua: bool = False
    title: str | None = None
    language: str | None = None
    pages: int = 0
    elements: dict[str, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    descriptions: list[Described] = field(default_factory=list)

    def add(self, code: str, detail: str, page: int | None = None) -> None:
        blocking, remedy = CODES[code]
        self.findings.append(Finding(code, " ".join(visible(detail).split()), remedy, blocking, page))

    def to_json(self) -> str:
        report = asdict(self)
        for described in report["descriptions"]:
            described["bbox"] = [round(edge, 1) for edge in described["bbox"]]
        return json.dumps(report, ensure_ascii=False, indent=2) + "\n"
