"""What `unpress_convert` does once it is in Python: JSON to options, and a Document or an error to C structures."""

import json
from dataclasses import fields
from typing import Any, Final

from unpress.conversion import convert_source, translating_errors
from unpress.document import DEFAULT_MAX_TOKENS, OUTPUT_FORMATS
from unpress.model.errors import OptionError, UnpressError
from unpress.model.limits import Limits
from unpress.model.options import Options
from unpress.writers.json import summary_record

INVALID_ARGUMENT: Final = "invalid_argument"

Buffers = dict[str, bytes]  # by the name of a structure's field


def register(ffi: Any, lib: Any) -> None:
    def convert_in_python(pointer: Any, length: int, options_json: Any) -> Any:
        if length and not pointer:
            return _pack(ffi, lib, _failure(INVALID_ARGUMENT, "bytes is NULL, but length is not 0"), [])
        data = ffi.buffer(pointer, length)[:] if length else b""
        return _pack(ffi, lib, *answer(data, ffi.string(options_json) if options_json else b""))

    ffi.def_extern()(convert_in_python)


def answer(data: bytes, options_json: bytes) -> tuple[Buffers, list[Buffers]]:
    """The buffers of a result, and those of each of its images."""
    try:
        options, output_format, max_tokens = _parse(options_json)
        with translating_errors(options.limits):
            document = convert_source(data, options)
            output = document.render(output_format, max_tokens).encode()
    except OptionError as error:
        return _failure(INVALID_ARGUMENT, str(error)), []
    except UnpressError as error:
        return _failure(error.code, str(error)), []
    images = [
        {"name": image.name.encode(), "media_type": image.media_type.encode(), "content": image.data}
        for image in document.images
    ]
    return {"output": output, "details": json.dumps(summary_record(document)).encode()}, images


def _parse(options_json: bytes) -> tuple[Options, str, int]:
    try:
        given = json.loads(options_json.strip() or b"{}")
        if not isinstance(given, dict):
            raise TypeError("expected a JSON object")
        output_format = given.pop("format", "markdown")
        max_tokens = given.pop("max_tokens", DEFAULT_MAX_TOKENS)
        if output_format not in list(OUTPUT_FORMATS):
            raise ValueError(f"format must be one of {', '.join(OUTPUT_FORMATS)}")
        if type(max_tokens) is not int or max_tokens < 1:
            raise ValueError("max_tokens must be a whole number, at least 1")
        limits = Limits(**_known(given.pop("limits", {}), Limits))
        return Options(limits=limits, **_known(given, Options)), output_format, max_tokens
    except (ValueError, TypeError, RecursionError) as error:
        raise OptionError(f"options_json: {error}") from None


def _known(given: object, declaration: type[Limits | Options]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise TypeError("limits must be a JSON object")
    if unknown := given.keys() - {declared.name for declared in fields(declaration)}:
        raise ValueError(f"unknown name {min(unknown)!r}")
    return given


def _failure(code: str, message: str) -> Buffers:
    return {"error_code": code.encode(), "error_message": message.encode("utf-8", "backslashreplace")}


def _pack(ffi: Any, lib: Any, buffers: Buffers, images: list[Buffers]) -> Any:
    """One zeroed allocation: the result, then its images, then every buffer's bytes and NUL."""
    offset = ffi.sizeof("unpress_result") + len(images) * ffi.sizeof("unpress_image")
    size = offset + sum(len(data) + 1 for each in (buffers, *images) for data in each.values())
    memory = ffi.cast("char *", lib.calloc(1, size))
    result = ffi.cast("unpress_result *", memory)
    if not result:
        return result
    image_array = ffi.cast("unpress_image *", result + 1)
    if images:
        result.images, result.image_count = image_array, len(images)
    structures = [result, *(image_array + index for index in range(len(images)))]
    for structure, contents in zip(structures, (buffers, *images), strict=True):
        for name, data in contents.items():
            ffi.memmove(memory + offset, data, len(data))
            setattr(structure, name, (memory + offset, len(data)))
            offset += len(data) + 1
    return result
