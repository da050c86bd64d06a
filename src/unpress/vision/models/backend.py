"""What a vision backend is given and must answer, and which one the options name."""

import io
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Final, Literal, Protocol, runtime_checkable

from PIL.Image import Image

from unpress.model.errors import FATAL, OptionError, VisionError
from unpress.model.options import Options
from unpress.vision.scheduling import Deadline, PageFailure

CALLS_AT_ONCE: Final = 4
MOST_TOKENS: Final = 16_000
# Claude takes 8,000 pixels a side and 5 MB of base64, and some of its models scale down past 1,568 pixels.
LONGEST_SIDE: Final = 1568
JPEG_QUALITY: Final = 85
LARGEST_PNG: Final = 1_000_000  # bytes; even pure noise stays under 2 MB as JPEG

SERVICES: Final = {
    "anthropic": ("claude", "Claude"),
    "bedrock-claude": ("claude", "Claude"),
    "openai": ("openai_compatible", "OpenAiCompatible"),
}

Answer = str | Mapping[str, object]


@dataclass(frozen=True)
class Request:
    """An image and what to do with it. `width` and `height` are points, and `text` is the page's own, if any."""

    task: Literal["page", "figure"]
    prompt: str
    image: bytes = field(repr=False)
    media_type: str
    page: int
    width: float
    height: float
    text: str = field(repr=False)
    timeout: float


@runtime_checkable
class Backend(Protocol):
    def answer(self, request: Request) -> Answer:
        """For a page, its elements as JSON text or as a mapping; for a figure, a description.

        It is called from several threads. A VisionError ends the conversion, and any other costs one page.
        """


@contextmanager
def open_backend(options: Options) -> Iterator[Backend]:
    """Raises VisionError if the SDK or its credentials are missing."""
    chosen = options.backend
    if isinstance(chosen, Backend):
        yield chosen
    elif chosen == "mock":
        from unpress.vision.models.mock import Mock

        yield Mock()
    elif isinstance(chosen, str) and chosen in SERVICES:
        module, name = SERVICES[chosen]
        try:
            service = getattr(import_module(f"unpress.vision.models.{module}"), name)(options)
        except ImportError as error:
            remedy = 'run pip install ".[vision]" in unpress\'s source folder'
            raise VisionError(f"the {chosen} backend needs the package {error.name}; {remedy}") from None
        with closing(service):
            yield service
    elif isinstance(chosen, str):
        raise OptionError(f"backend must be one of anthropic, bedrock-claude, openai, mock, not {chosen!r}")
    else:
        raise OptionError("backend must be a name, or an object with the method answer(request)")


def ask(backend: Backend, request: Request, deadline: Deadline) -> Answer:
    try:
        return deadline.run(lambda: backend.answer(request))
    except (PageFailure, VisionError, *FATAL):
        raise
    except Exception as error:  # the caller's own backend may raise anything, with a secret in its message
        raise PageFailure(f"the backend raised {type(error).__name__}") from None


def scale_for_model(width: float, height: float, native: float) -> float:
    return LONGEST_SIDE / max(width, height)


def encode(image: Image) -> tuple[bytes, str]:
    """PNG keeps print sharp. A photograph or a grainy scan is much smaller as JPEG."""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=3)
    if encoded.tell() <= LARGEST_PNG:
        return encoded.getvalue(), "image/png"
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=JPEG_QUALITY)
    return encoded.getvalue(), "image/jpeg"
