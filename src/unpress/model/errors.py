"""Every failure is an UnpressError with a stable `code`."""


class UnpressError(Exception):
    """A document could not be converted. The message gives the cause and, if there is one, the remedy."""

    code = "conversion_failed"

    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail
        self.source = ""  # the file's name or URL, once it is known

    def __str__(self) -> str:
        return f"{self.source}: {self.detail}" if self.source else self.detail


class InputError(UnpressError):
    """The input is missing, unreadable or empty."""

    code = "unreadable_input"


class OutputError(UnpressError):
    """An output file could not be written."""

    code = "unwritable_output"


class UnsupportedFormatError(UnpressError):
    """The input is in a format that unpress does not read."""

    code = "unsupported_format"


class DamagedFileError(UnpressError):
    """The input is too damaged to give any content."""

    code = "damaged_file"


class PasswordError(UnpressError):
    """The input is encrypted, and the password is missing or wrong."""

    code = "password_required"


class PageRangeError(UnpressError):
    """The document has none of the pages that were asked for."""

    code = "no_such_page"


class FetchError(UnpressError):
    """A URL could not be fetched."""

    code = "fetch_failed"


class BlockedAddressError(FetchError):
    """A URL leads to a private address, or is not http or https."""

    code = "blocked_address"


class OcrError(UnpressError):
    """The document needs OCR, and the engine or its language is missing or failed."""

    code = "ocr_unavailable"


class VisionError(UnpressError):
    """The vision backend is not installed, or has no valid credentials."""

    code = "vision_unavailable"


class TaggingError(UnpressError):
    """A PDF was not tagged, because it already has tags, is signed, or is a scan with no text."""

    code = "tagging_refused"


class WorkerError(UnpressError):
    """The process that converted the document crashed, hung or ran out of memory."""

    code = "worker_died"


class StrictError(UnpressError):
    """Visible content was lost, and `strict` is on."""

    code = "content_lost"


class InternalError(UnpressError):
    """A fault in unpress itself. `__cause__` holds the original exception."""

    code = "internal_error"


class LimitError(UnpressError):
    """The document is past one of the Limits, which `limit` names."""

    code = "limit_exceeded"

    def __init__(self, limit: str, value: float) -> None:
        shown = f"{value:g} s" if limit.endswith("timeout") else f"{int(value):,}"
        flag = "--" + limit.replace("_", "-")
        super().__init__(f"past the limit {limit} ({shown}); raise it with {flag} or Limits({limit}=...)")
        self.limit = limit
        self.args = (limit, value)  # what pickle passes back to __init__


class CancelledError(UnpressError):
    """The caller cancelled the conversion."""

    code = "cancelled"


class OptionError(ValueError):
    """An option's value is wrong in a way that shows only when a reader uses it, such as a bad selector."""


# Recovery code lets these through: `except FATAL: raise` comes before any broader clause.
FATAL = (LimitError, CancelledError, OptionError, MemoryError)
