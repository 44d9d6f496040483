"""Fetches a URL, with a timeout and a size limit."""

import io
import string
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from concurrent.futures import Future
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any

from .. import __version__
from .._core.errors import LimitError
from .._input.chunks import CHUNK_SIZE
from .._input.http_responses import BufferedResponse, read_response_body, validate_response


class _HTTPOnlyRedirectHandler(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: Any, response: Any, *rest: Any) -> Any:
        response.close()  # otherwise urllib reads the body without a size limit
        if urllib.parse.urlsplit(rest[-1]).scheme not in ("http", "https"):
            raise OSError("the server redirects to a URL that is not http(s)")
        return super().redirect_request(request, response, *rest)


@dataclass
class Download:
    name: str
    timeout_seconds: float
    max_size: int

    def open_source(self) -> io.BytesIO:
        # A thread enforces the total timeout: a socket's applies per read, and DNS has none.
        body: Future[io.BytesIO] = Future()
        threading.Thread(target=self._fetch_into_future, args=[body], daemon=True).start()
        try:
            return body.result(self.timeout_seconds)
        except urllib.error.HTTPError as error:
            error.close()
            raise OSError(f"the server returned {error.code} {error.reason[:80]}") from None
        except (urllib.error.URLError, TimeoutError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, TimeoutError):
                reason = f"timed out after {self.timeout_seconds:g} s; increase --timeout"
            raise OSError(f"the download failed: {str(reason)[:200]}") from None

    def _fetch_into_future(self, body: Future[io.BytesIO]) -> None:
        try:
            body.set_result(self._fetch_body(time.monotonic() + self.timeout_seconds))
        except Exception as error:
            body.set_exception(error)

    def _fetch_body(self, deadline: float) -> io.BytesIO:
        parts = urllib.parse.urlsplit(self.name)
        path, query = (urllib.parse.quote(part, string.punctuation) for part in parts[2:4])
        request = urllib.request.Request(
            urllib.parse.urlunsplit((parts.scheme, parts.netloc, path, query, "")),
            headers={"User-Agent": f"wasmhtml/{__version__}", "Accept-Encoding": "gzip"},
        )
        body = BufferedResponse()
        # The cookies that a redirect sets are retained for this download only.
        opener = urllib.request.build_opener(
            _HTTPOnlyRedirectHandler, urllib.request.HTTPCookieProcessor
        )
        with opener.open(request, None, self.timeout_seconds) as response:
            validate_response(response)
            body.headers, body.url = response.headers, response.url
            for chunk in read_response_body(
                iter(lambda: response.read1(CHUNK_SIZE), b""), response
            ):
                if body.tell() + len(chunk) + (response.length or 0) > self.max_size:
                    message = f"the download exceeds {self.max_size:,} bytes"
                    raise LimitError(f"{message}; to allow more, use --max-download", "input")
                if time.monotonic() > deadline:
                    raise TimeoutError
                body.write(chunk)
        body.seek(0)
        return body
