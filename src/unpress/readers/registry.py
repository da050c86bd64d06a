"""Which module reads each format. A reader is imported only when it is used."""

from collections.abc import Callable
from importlib import import_module
from typing import Final

from unpress.model.content import Content
from unpress.model.context import Context

Reader = Callable[[bytes, Context], Content]

MODULES: Final = {
    "pdf": "pdf",
    "png": "image",
    "jpg": "image",
    "tiff": "image",
    "docx": "docx.reader",
    "pptx": "pptx.reader",
    "xlsx": "xlsx.reader",
    "xls": "xls.reader",
    "xlsb": "xlsx.reader",
    "odt": "odf.reader",
    "ods": "odf.reader",
    "odp": "odf.reader",
    "html": "html.reader",
    "epub": "epub",
    "eml": "mail",
    "ipynb": "notebook",
    "csv": "delimited",
    "tsv": "delimited",
    "markdown": "markdown",
    "text": "text",
}


def reader_for(format: str) -> Reader:
    reader: Reader = import_module(f"unpress.readers.{MODULES[format]}").read
    return reader
