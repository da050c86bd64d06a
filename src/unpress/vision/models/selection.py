"""Opens the vision backend that the options name. Only the SDK that it needs is imported."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from typing import Final

from unpress.model.backend import Backend
from unpress.model.errors import OptionError, VisionError
from unpress.runtime.context import Context
from unpress.vision.models.mock import Mock
from unpress.vision.scheduling import off_the_clock

SERVICES: Final = {
    "anthropic": ("claude", "Claude"),
    "bedrock-claude": ("claude", "Claude"),
    "openai": ("openai_compatible", "OpenAiCompatible"),
}


@contextmanager
def open_backend(context: Context) -> Iterator[Backend]:
    """Raises VisionError if the SDK or its credentials are missing."""
    chosen = context.options.backend
    if isinstance(chosen, Backend):
        yield chosen
    elif chosen == "mock":
        yield Mock()
    elif isinstance(chosen, str) and chosen in SERVICES:
        module, name = SERVICES[chosen]
        try:
            with off_the_clock(context.budget):
                service = getattr(import_module(f"unpress.vision.models.{module}"), name)(context.options)
        except ImportError as error:
            remedy = 'run pip install ".[vision]" in unpress\'s source folder'
            raise VisionError(f"the {chosen} backend needs the package {error.name}; {remedy}") from None
        with closing(service):
            yield service
    elif isinstance(chosen, str):
        raise OptionError(f"backend must be one of anthropic, bedrock-claude, openai, mock, not {chosen!r}")
    else:
        raise OptionError("backend must be a name, or an object with the method answer(request)")
