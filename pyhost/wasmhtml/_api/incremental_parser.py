"""Parses a page that arrives in chunks."""

from typing import TYPE_CHECKING, Self

from .._dom.nodes import Document
from .._dom.parsing import parse_document, to_bytes
from .._runtime.reply import encode_text
from .base_sandbox import BaseSandbox, get_pool

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class IncrementalParser:
    """Buffers the chunks of a page, and parses them as `parse` does.

    Nothing is parsed before `close`, because the last chunk can still declare the encoding. As a
    context manager, the parser closes on exit unless an exception was raised.

    Args:
        encoding: As in `parse`.
        scripting: As in `parse`.
        unwrap_comments: As in `parse`.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Raises:
        LookupError: `encoding` is unknown.
    """

    def __init__(
        self,
        *,
        encoding: str | None = None,
        scripting: bool = False,
        unwrap_comments: bool = False,
        sandbox: BaseSandbox | None = None,
    ) -> None:
        self._pool = get_pool(sandbox)
        self._encoding = encoding
        self._scripting = scripting
        self._unwrap_comments = unwrap_comments
        self._content = bytearray()
        self._is_text = False
        self._document: Document | None = None
        if encoding is not None:  # fail before the caller downloads the page
            self._pool.validate_encoding(encoding)

    def feed(self, chunk: "str | ReadableBuffer") -> None:
        """Append a chunk to the page.

        Args:
            chunk: The next part of the page. Chunks must be all `str` or all bytes-like.

        Raises:
            TypeError: `chunk` is not of the same kind as the previous chunks.
            ValueError: The parser is closed.
            LimitError: The total size exceeds `Limits.input`.
        """
        if self._document is not None:
            raise ValueError("the parser is closed")
        is_text = isinstance(chunk, str)
        data = encode_text(chunk) if isinstance(chunk, str) else to_bytes(chunk)
        if self._content and data and is_text != self._is_text:
            raise TypeError(
                f"the chunks of one page must be all str or all bytes; got {type(chunk).__name__}"
            )
        self._pool.limits.compute_budgets(len(self._content) + len(data))
        if not self._content:
            self._is_text = is_text
        self._content += data

    def close(self) -> Document:
        """Parse the buffered page.

        Returns:
            The `Document`. Later calls return the same object.

        Raises:
            LimitError: The page exceeds a budget.
        """
        if self._document is None:
            content = self._content
            self._document = parse_document(
                content.decode("utf-8", "surrogatepass") if self._is_text else content,
                self._pool,
                encoding=self._encoding,
                scripting=self._scripting,
                unwrap_comments=self._unwrap_comments,
            )
            content.clear()
        return self._document

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.close()
