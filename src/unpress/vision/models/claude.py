"""Claude through Anthropic's SDK, from Anthropic itself or from Amazon Bedrock."""

import os
from typing import Any, Final

import anthropic

from unpress.model.backend import Request
from unpress.model.errors import VisionError
from unpress.model.options import Options
from unpress.vision.models import failures
from unpress.vision.models.answer_schema import Schema
from unpress.vision.models.service import Service
from unpress.vision.scheduling import PageFailure

MOST_TOKENS: Final = 16_000
DEFAULT_MODEL: Final = "claude-sonnet-5-6"
DEFAULT_BEDROCK_MODEL: Final = "anthropic.claude-sonnet-5-5"
# The geography of an inference profile, by how the region's name starts. The first match counts.
GEOGRAPHIES: Final = {
    "us-gov-": "us-gov",
    "us-": "us",
    "ca-": "us",
    "eu-": "eu",
    "ap-northeast-1": "jp",
    "ap-northeast-3": "jp",
    "ap-southeast-2": "au",
    "ap-southeast-4": "au",
    "": "global",
}
NO_CREDENTIALS: Final = "the anthropic backend has no usable credentials; set ANTHROPIC_API_KEY"
CUT_OFF_REASONS: Final = ("max_tokens", "model_context_window_exceeded")


class Claude(Service):
    sdk = anthropic
    client: anthropic.Anthropic | anthropic.AnthropicBedrock

    def __init__(self, options: Options) -> None:
        self.name = str(options.backend)
        connect = _direct_client if self.name == "anthropic" else _bedrock_client
        self.client = connect(options.endpoint)
        self.model = options.model or _default_model(self.client)

    def call(self, request: Request, image: str, schema: Schema | None) -> str:
        content: list[Any] = [
            {"type": "image", "source": {"type": "base64", "media_type": request.media_type, "data": image}},
            {"type": "text", "text": request.prompt},
        ]
        form: Any = {"format": {"type": "json_schema", "schema": schema}}
        try:
            message = self.client.messages.create(
                model=self.model,
                max_tokens=MOST_TOKENS,
                messages=[{"role": "user", "content": content}],
                output_config=form if schema else anthropic.omit,
                timeout=request.timeout,
            )
        except anthropic.CredentialsError:
            raise VisionError(NO_CREDENTIALS) from None
        if not isinstance(message, anthropic.types.Message):
            raise PageFailure(failures.MALFORMED)
        if message.stop_reason == "refusal":
            raise PageFailure(failures.REFUSED)
        if message.stop_reason in CUT_OFF_REASONS:
            raise PageFailure(failures.CUT_OFF)
        return "".join(block.text for block in message.content or () if block.type == "text")


def _default_model(client: anthropic.Anthropic | anthropic.AnthropicBedrock) -> str:
    """On Bedrock, the inference profile that can be called from the client's region."""
    if isinstance(client, anthropic.Anthropic):
        return DEFAULT_MODEL
    geography = next(name for start, name in GEOGRAPHIES.items() if client.aws_region.startswith(start))
    return f"{geography}.{DEFAULT_BEDROCK_MODEL}"


def _direct_client(endpoint: str | None) -> anthropic.Anthropic:
    try:
        client = anthropic.Anthropic(base_url=endpoint)
    except anthropic.AnthropicError:
        raise VisionError(NO_CREDENTIALS) from None
    if not (client.api_key or client.auth_token or client.credentials):
        client.close()
        raise VisionError(NO_CREDENTIALS)
    return client


def _bedrock_client(endpoint: str | None) -> anthropic.AnthropicBedrock:
    """The SDK would look for credentials only at the first call, and then for each page."""
    import boto3  # type: ignore[import-untyped]
    from botocore.exceptions import BotoCoreError, ClientError  # type: ignore[import-untyped]

    try:
        if not os.environ.get("AWS_BEARER_TOKEN_BEDROCK"):
            credentials = boto3.Session().get_credentials()
            if credentials is None:
                raise VisionError(
                    "the bedrock-claude backend has no AWS credentials; set AWS_PROFILE, "
                    "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_BEARER_TOKEN_BEDROCK"
                )
            credentials.get_frozen_credentials()
        return anthropic.AnthropicBedrock(base_url=endpoint)
    except (BotoCoreError, ClientError) as error:
        raise VisionError(f"the AWS credentials cannot be loaded ({type(error).__name__})") from None
    except ValueError:
        raise VisionError("the bedrock-claude backend has no region; set AWS_REGION") from None
