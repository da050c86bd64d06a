"""Reads again, from their pixels, the pages whose own text will not do."""

from collections.abc import Callable
from typing import Any

from unpress.model.content import PageInfo
from unpress.model.context import Context
from unpress.model.errors import OcrError
from unpress.model.page import Page


def reread_pdf(
    data: bytes, read_page: Callable[[int], Page], layouts: list[Any], infos: list[PageInfo], context: Context
) -> None:
    unread = [info for info in infos if info.reason]
    if len(unread) == len(infos):
        raise OcrError("no page has usable text, and no OCR engine is installed")
    for info in unread:
        info.method = "none"
        context.warn("needs_ocr", info.reason, page=info.number)
