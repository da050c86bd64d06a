"""Any server with OpenAI's chat completions: OpenAI itself, vLLM, Ollama."""

import os
from typing import Any, Final

import openai

from unpress.model.backend import Request
from unpress.model.errors import VisionError
from unpress.model.options import Options
from unpress.vision.models import failures
from unpress.vision.models.answer_schema import Schema
from unpress.vision.models.service import Service
from unpress.vision.scheduling import PageFailure

DEFAULT_MODEL: Final = "gpt-6.2-sol"
NO_KEY: Final = "none"  # the SDK insists on one, and local servers ignore it


class OpenAiCompatible(Service):
    sdk, name = openai, "openai"
    client: openai.OpenAI

    def __init__(self, options: Options) -> None:
        endpoint = options.endpoint or os.environ.get("OPENAI_BASE_URL")
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not endpoint:
            raise VisionError("the openai backend has no credentials; set OPENAI_API_KEY, or give --endpoint")
        self.model = options.model or DEFAULT_MODEL
        self.client = openai.OpenAI(api_key=key or NO_KEY, base_url=endpoint or None)

    def call(self, request: Request, image: str, schema: Schema | None) -> str:
        address = f"data:{request.media_type};base64,{image}"
        content: list[Any] = [
            {"type": "image_url", "image_url": {"url": address, "detail": "high"}},
            {"type": "text", "text": request.prompt},
        ]
        form: Any = {"type": "json_schema", "json_schema": {"name": "page", "strict": True, "schema": schema}}
        # No limit on tokens is sent: vLLM refuses one that its model's context cannot hold.
        completion = self.client.chat.completions.create(
            model=self.model,
            messages=[{"role": "user", "content": content}],
            response_format=form if schema else openai.omit,
            timeout=request.timeout,
        )
        if not getattr(completion, "choices", None):
            raise PageFailure(failures.MALFORMED)
        choice = completion.choices[0]
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise PageFailure(failures.REFUSED)
        if choice.finish_reason == "length":
            raise PageFailure(failures.CUT_OFF)
        return choice.message.content or ""
