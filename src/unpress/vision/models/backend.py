"""Asking a vision backend: the image that it is sent, and what its failure means."""

import io
from typing import Final, Literal

from PIL.Image import Image

from unpress.model.backend import Answer, Backend, Request
from unpress.model.errors import FATAL, LimitError, VisionError
from unpress.model.pictures import Size
from unpress.pdf.images.rasters import as_png
from unpress.runtime.budget import Budget
from unpress.vision.models import prompts
from unpress.vision.scheduling import Deadline, PageFailure

CALLS_AT_ONCE: Final = 4
# Claude takes 8,000 pixels a side and 5 MB of base64, and some of its models scale down past 1,568 pixels.
LONGEST_SIDE: Final = 1568
JPEG_QUALITY: Final = 85
LARGEST_PNG: Final = 1_000_000  # bytes; even pure noise stays under 2 MB as JPEG


def charge_calls(count: int, budget: Budget) -> None:
    """Each page, and each figure that is described, counts towards `max_vision_pages`."""
    budget.vision_pages += count
    if budget.vision_pages > budget.limits.max_vision_pages:
        raise LimitError("max_vision_pages", budget.limits.max_vision_pages)


def ask(
    backend: Backend,
    task: Literal["page", "figure"],
    image: Image,
    page: int,
    size: Size,
    text: str,
    deadline: Deadline,
) -> Answer:
    prompt = prompts.PAGE % size if task == "page" else prompts.FIGURE
    request = Request(task, prompt, *_encode(image), page, *size, text, deadline.seconds_left())
    try:
        return deadline.run(lambda: backend.answer(request))
    except (PageFailure, VisionError, *FATAL):
        raise
    except Exception as error:  # the caller's own backend may raise anything, with a secret in its message
        raise PageFailure(f"the backend raised {type(error).__name__}") from None


def scale_for_model(width: float, height: float, native: float) -> float:
    return LONGEST_SIDE / max(width, height)


def _encode(image: Image) -> tuple[bytes, str]:
    """The image's bytes and media type: PNG, which keeps print sharp, or JPEG if that would be large."""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if len(png := as_png(image)) <= LARGEST_PNG:
        return png, "image/png"
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=JPEG_QUALITY)
    return encoded.getvalue(), "image/jpeg"
