"""The public functions. Their keywords are the fields of Options."""

from unpress.conversion import convert_address, convert_markup, convert_source
from unpress.document import Document
from unpress.model.options import Options, takes
from unpress.sources.files import Source


@takes(Options)
def convert(source: Source, options: Options) -> Document:
    """Convert a file, given as a path, as bytes or opened in binary mode. A str is always a path."""
    return convert_source(source, options)


@takes(Options)
def convert_html(html: str | bytes, options: Options) -> Document:
    """Convert HTML that is already in memory."""
    return convert_markup(html, options)


@takes(Options)
def convert_url(url: str, options: Options) -> Document:
    """Fetch an http or https URL and convert it. Private addresses are refused by default."""
    return convert_address(url, options)
