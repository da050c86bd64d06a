"""What a service's failure means for the conversion. Its own words are never repeated: they may quote a key."""

import re
from http import HTTPStatus
from typing import Final

from unpress.model.errors import VisionError
from unpress.vision.scheduling import PageFailure

CUT_OFF: Final = "the answer was cut off"
REFUSED: Final = "the model refused"
TIMED_OUT: Final = "the call timed out; raise page_timeout (--page-timeout)"
UNREACHABLE: Final = "the service could not be reached"
MALFORMED: Final = "the service's answer does not follow its protocol"
OVERLOADED: Final = 529

# Services report these under statuses that also stand for passing faults, such as 400 and 429.
NO_CREDIT: Final = re.compile(
    r"insufficient_quota|billing_error|billing_hard_limit|billing_not_active|credit balance is too low"
    r"|reached your (?:specified )?(?:workspace )?API usage limits|spend_limit|organization has been disabled",
    re.I,
)
NO_MODEL: Final = re.compile(
    r"model identifier is invalid|on-demand throughput|model_not_found|invalid model|unknown model"
    r"|model\b[^.]{0,200}(?:does not exist|not found|end of its life)",
    re.I,
)
NO_ACCESS: Final = re.compile(
    r"invalid_api_key|api key not valid|use case details|not allowed from unsupported|operation not allowed",
    re.I,
)
NO_IMAGES: Final = re.compile(
    r"not a multimodal model|(?:not|n't|n’t) support (?:the )?(?:image|vision|multimodal)(?! format| type)"
    r"|image_url is only supported|image input is not supported",
    re.I,
)
LONGEST_BODY: Final = 4000  # characters that are searched


class InvalidRequest(PageFailure):
    """The service did not take something in the request."""


def failure_of(status: int, body: object, backend: str, model: str) -> Exception:
    """A VisionError if every later call would fail too, else a PageFailure."""
    said = str(body)[:LONGEST_BODY]
    code = f"(HTTP {status})"
    if status == HTTPStatus.PAYMENT_REQUIRED or NO_CREDIT.search(said):
        return VisionError(f"the {backend} account has no credit or quota left {code}; check its billing")
    if NO_IMAGES.search(said):
        return VisionError(f"the model {model} takes no images {code}; check --model")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) or NO_ACCESS.search(said):
        return VisionError(f"the {backend} service refused the credentials for {model} {code}")
    if status == HTTPStatus.NOT_FOUND or NO_MODEL.search(said):
        return VisionError(f"the {backend} service has no model {model} {code}; check --model and --endpoint")
    if status in (HTTPStatus.TOO_MANY_REQUESTS, OVERLOADED):
        return PageFailure(f"the service is throttling requests {code}")
    is_invalid = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
    return (InvalidRequest if is_invalid else PageFailure)(f"the service answered HTTP {status}")
