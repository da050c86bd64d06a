"""An httpx transport that connects only to addresses it has checked, and that another thread can stop."""

import socket
import ssl
import threading
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, Final

import httpx

from unpress.model.errors import BlockedAddressError, CancelledError, FetchError
from unpress.sources.addresses import checked_addresses

PORTS: Final = {"http": 80, "https": 443}
HIGHEST_PORT: Final = 65535


class CheckedTransport(httpx.BaseTransport):
    def __init__(self, allow_private: bool) -> None:
        self.allow_private = allow_private
        self.connections = ExitStack()
        self.lock = threading.Lock()
        self.stopped = False
        self.socket: socket.socket | None = None

    @cached_property
    def trust(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()  # certifi's authorities, or SSL_CERT_FILE and SSL_CERT_DIR

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        if url.scheme not in PORTS:
            raise BlockedAddressError("only http and https URLs are fetched")
        port = url.port or PORTS[url.scheme]
        if not url.raw_host or not 0 < port <= HIGHEST_PORT:
            raise FetchError("the URL has no valid host and port")
        host = url.raw_host.decode("ascii")
        *earlier, last = checked_addresses(host, port, self.allow_private)
        for address in earlier:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return self._send(request, host, address)
        return self._send(request, host, last)

    def _send(self, request: httpx.Request, host: str, address: str) -> httpx.Response:
        """Connections are pooled by address, not by the name that TLS verified, so none is used twice."""
        if self.stopped:
            raise CancelledError("the conversion was cancelled")
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            extensions={**request.extensions, "sni_hostname": host, "trace": self._trace},
        )
        # Loading the authorities takes longer than converting a page, so plain HTTP gets an empty set.
        trust = self.trust if request.url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        transport = self.connections.enter_context(httpx.HTTPTransport(verify=trust, trust_env=False))
        return transport.handle_request(pinned)

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A duplicate, because TLS takes the descriptor away from the original.
            duplicate = details["return_value"].get_extra_info("socket").dup()
            with self.lock:
                self.socket = self.connections.enter_context(duplicate)
            if self.stopped:
                self.stop()

    def stop(self) -> None:
        """Wake the thread that waits for the server."""
        with self.lock, suppress(OSError):
            self.stopped = True
            if self.socket is not None:
                self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with self.lock:
            self.connections.close()
