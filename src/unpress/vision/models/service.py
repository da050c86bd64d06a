"""What the backends that call a service share: structured output where it is offered, and the SDK's errors."""

import base64
from abc import ABC, abstractmethod
from types import ModuleType
from typing import Any

from unpress.model.backend import Request
from unpress.vision.models.answer_schema import PAGE_SCHEMA, Schema
from unpress.vision.models.failures import TIMED_OUT, UNREACHABLE, InvalidRequest, failure_of
from unpress.vision.scheduling import PageFailure


class Service(ABC):
    """A subclass sets `sdk`, `name`, `model` and `client`. The SDKs of Anthropic and OpenAI name their errors alike."""

    sdk: ModuleType
    name: str
    model: str
    client: Any
    takes_schema = True

    def answer(self, request: Request) -> str:
        """The model's text. If the service rejects the schema and answers without it, it is not sent again."""
        if request.task != "page" or not self.takes_schema:
            return self._ask(request, None)
        try:
            return self._ask(request, PAGE_SCHEMA)
        except InvalidRequest:
            answer = self._ask(request, None)
            self.takes_schema = False
            return answer

    def close(self) -> None:
        self.client.close()

    def _ask(self, request: Request, schema: Schema | None) -> str:
        try:
            return self.call(request, base64.b64encode(request.image).decode("ascii"), schema)
        except self.sdk.APIStatusError as error:
            raise failure_of(error.status_code, error.body, self.name, self.model) from None
        except self.sdk.APITimeoutError:
            raise PageFailure(TIMED_OUT) from None
        except self.sdk.APIConnectionError:
            raise PageFailure(UNREACHABLE) from None

    @abstractmethod
    def call(self, request: Request, image: str, schema: Schema | None) -> str:
        """`image` is the request's, in base64."""
