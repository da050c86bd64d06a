"""Reads a request's file, from its body or its multipart form. It is bounded as it arrives, and stays in memory."""

import asyncio
import io
import ntpath
from collections.abc import Callable
from typing import Final

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import Request

from unpress.model.errors import LimitError
from unpress.service.errors import RequestError

FILE_FIELD: Final = b"file"
FORM_OVERHEAD_BYTES: Final = 16 * 1024  # for boundaries and headers
IDLE_SECONDS: Final = 30.0  # between two pieces of an upload
UPLOAD_SECONDS: Final = 600.0


class Upload:
    def __init__(self, max_size: int) -> None:
        self.file = io.BytesIO()
        self.name: str | None = None
        self.content_type: str | None = None
        self.received = 0  # bytes
        self._max_size = max_size

    async def receive(self, request: Request, on_bytes: Callable[[int], None]) -> None:
        """`on_bytes` is told the size of each piece, and may refuse it."""
        try:
            await self._receive(request, on_bytes)
        except TimeoutError:
            raise RequestError("the upload stalled or took too long", "upload_timeout") from None
        except FormParserError as error:
            raise RequestError(f"the multipart form is malformed: {error}") from None

    async def _receive(self, request: Request, on_bytes: Callable[[int], None]) -> None:
        media_type, parameters = parse_options_header(request.headers.get("content-type"))
        form = None
        if media_type.lower() == b"multipart/form-data":
            form = _Form(self, parameters.get(b"boundary"))
        else:
            self.describe(request.headers.get("content-disposition"), request.headers.get("content-type"))
        most = self._max_size + (FORM_OVERHEAD_BYTES if form else 0)
        self._check_size(int(request.headers.get("content-length", 0)), most)
        loop = asyncio.get_running_loop()
        deadline = loop.time() + UPLOAD_SECONDS
        async with asyncio.timeout(IDLE_SECONDS) as timeout:
            async for piece in request.stream():
                timeout.reschedule(min(deadline, loop.time() + IDLE_SECONDS))
                self.received += len(piece)
                on_bytes(len(piece))
                self._check_size(self.received, most)
                (form or self).write(piece)
        if form is not None:
            form.finish()

    def describe(self, disposition: str | bytes | None, content_type: str | None) -> None:
        """Takes the file's name and type, which hint at its format, from the headers that came with it."""
        name = parse_options_header(disposition)[1].get(b"filename", b"")
        self.name = ntpath.basename(name.decode("utf-8", "replace")) or None  # which splits at / too
        self.content_type = content_type

    def write(self, piece: bytes) -> None:
        self._check_size(self.file.tell() + len(piece), self._max_size)
        self.file.write(piece)

    def _check_size(self, size: int, most: int) -> None:
        if size > most:
            raise LimitError("max_input_size", self._max_size)


class _Form:
    """Starlette's own form parser spools to disk, and bounds no file."""

    def __init__(self, upload: Upload, boundary: bytes | None) -> None:
        if not boundary:
            raise RequestError("the multipart Content-Type has no boundary")
        self._upload = upload
        self._headers: list[list[bytes]] = []  # the name and value of each, in the part being read
        self._has_file = self._has_ended = False
        parser = MultipartParser(
            boundary,
            {
                "on_part_begin": self._headers.clear,
                "on_header_begin": lambda: self._headers.append([b"", b""]),
                "on_header_field": lambda data, start, end: self._extend_header(0, data[start:end]),
                "on_header_value": lambda data, start, end: self._extend_header(1, data[start:end]),
                "on_headers_finished": self._begin_file,
                "on_part_data": lambda data, start, end: upload.write(data[start:end]),
                "on_end": lambda: setattr(self, "_has_ended", True),
            },
        )
        self.write = parser.write

    def finish(self) -> None:
        if not self._has_file or not self._has_ended:
            raise RequestError("the multipart form has no whole field `file`")

    def _extend_header(self, index: int, data: bytes) -> None:
        self._headers[-1][index] += data

    def _begin_file(self) -> None:
        headers = {name.lower(): value for name, value in self._headers}
        disposition = headers.get(b"content-disposition")
        if self._has_file or parse_options_header(disposition)[1].get(b"name") != FILE_FIELD:
            raise RequestError("the multipart form takes one field, `file`; options go in the query string")
        self._has_file = True
        self._upload.describe(disposition, headers.get(b"content-type", b"").decode("latin-1") or None)
