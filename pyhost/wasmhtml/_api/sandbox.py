"""`Sandbox`, which applies one set of limits to every entry point.

A method imports its implementation on first use, to keep `import wasmhtml` fast.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._core.limits import Limits
from .._dom.nodes import Document, Element
from .._dom.parsing import parse_document, parse_in_context
from .._runtime.instance_pool import InstancePool, default_pool
from . import batch_methods
from . import read_html as _read_html
from .base_sandbox import BaseSandbox

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from .._input.sources import Source
    from . import detection, incremental_parser, iterable


class Sandbox(BaseSandbox):
    """Processes pages under one set of limits, in instances that no other `Sandbox` uses.

    A `Sandbox` is thread-safe and picklable. The module-level functions use a default `Sandbox`.

    Args:
        limits: The budgets that apply to each page.
        isolate: Whether to restore all module state before each page. Disable it only for
            trusted pages.

    Raises:
        TypeError: `limits` is not a `Limits`.
    """

    def __init__(self, limits: Limits = default_pool.limits, *, isolate: bool = True) -> None:
        if not isinstance(limits, Limits):
            raise TypeError(f"limits must be a Limits; got {type(limits).__name__}")
        self._pool = InstancePool(limits, isolate)

    def __repr__(self) -> str:
        return f"Sandbox({self.limits!r}, isolate={self.isolate})"

    def parse(
        self,
        markup: "str | ReadableBuffer",
        *,
        encoding: str | None = None,
        scripting: bool = False,
        unwrap_comments: bool = False,
    ) -> Document:
        """Parse a page as a browser does. Malformed markup is never an error.

        Args:
            markup: The content of the page, as `str` or bytes-like.
            encoding: An encoding label or Python codec name that overrides the declaration in
                the page. `None` detects the encoding. Ignored if `markup` is a `str`.
            scripting: Whether to parse as a browser with scripting enabled does, which treats
                the content of `<noscript>` as text. No script is executed.
            unwrap_comments: Whether to parse the text of each comment that contains a table, in
                place of the comment. Some sites deliver their tables this way.

        Returns:
            The `Document`.

        Raises:
            TypeError: `markup` is neither `str` nor bytes-like.
            LookupError: `encoding` is unknown.
            LimitError: The page exceeds a budget.
            SandboxError: The module trapped or returned an invalid reply.
        """
        return parse_document(markup, self._pool, encoding, scripting, unwrap_comments)

    def parse_fragment(
        self, markup: "str | ReadableBuffer", context: str = "div", *, scripting: bool = False
    ) -> Element:
        """Parse markup as the content of an element, as setting `innerHTML` does.

        Args:
            markup: The fragment, as `str` or bytes-like.
            context: The tag name of the context element, such as `"td"`. Prefix a foreign
                element with `svg ` or `math `, as in `"svg path"`.
            scripting: As in `parse`.

        Returns:
            The context `Element`, whose children are the parsed nodes.

        Raises:
            TypeError: `markup` is neither `str` nor bytes-like.
            ValueError: `context` is not a valid tag name.
            LimitError: The fragment exceeds a budget.
            SandboxError: The module trapped or returned an invalid reply.
        """
        return parse_in_context(markup, self._pool, context, scripting)

    read_html = _read_html.read_html

    def open_iterable(
        self, path_or_file: "Source", iterableargs: Mapping[str, Any] | None = None
    ) -> "iterable.HTMLIterable":
        """Open a page of any size, to stream the records of one table.

        This is `wasmhtml.open_iterable` with `sandbox=self`.

        Args:
            path_or_file: As in `wasmhtml.open_iterable`.
            iterableargs: As in `wasmhtml.open_iterable`.

        Returns:
            An `HTMLIterable` positioned at the first record.

        Raises:
            TypeError: `iterableargs` has an unknown key.
            ValueError: A value in `iterableargs` is invalid.
            OSError: The file cannot be opened.
            FileFormatError: The file is not a page, or `member` does not select exactly one.
        """
        from .iterable import open_iterable

        return open_iterable(path_or_file, iterableargs, sandbox=self)

    read_many = batch_methods.read_many
    concat_tables = batch_methods.concat_tables
    write_many = batch_methods.write_many

    def IncrementalParser(
        self, *, encoding: str | None = None, scripting: bool = False, unwrap_comments: bool = False
    ) -> "incremental_parser.IncrementalParser":
        """Create a parser for a page that arrives in chunks.

        This is `wasmhtml.IncrementalParser` with `sandbox=self`.

        Args:
            encoding: As in `wasmhtml.IncrementalParser`.
            scripting: As in `wasmhtml.IncrementalParser`.
            unwrap_comments: As in `wasmhtml.IncrementalParser`.

        Returns:
            A new `IncrementalParser`.

        Raises:
            LookupError: `encoding` is unknown.
        """
        from .incremental_parser import IncrementalParser

        return IncrementalParser(
            encoding=encoding, scripting=scripting, unwrap_comments=unwrap_comments, sandbox=self
        )

    def detect(
        self,
        data: "ReadableBuffer",
        *,
        allowed: "detection.Labels" = None,
        excluded: "detection.Labels" = None,
        use_declaration: bool = True,
    ) -> "detection.EncodingMatch":
        """Detect the encoding of bytes.

        This is `wasmhtml.detect.detect` with `sandbox=self`.

        Args:
            data: As in `wasmhtml.detect.detect`.
            allowed: As in `wasmhtml.detect.detect`.
            excluded: As in `wasmhtml.detect.detect`.
            use_declaration: As in `wasmhtml.detect.detect`.

        Returns:
            The most probable `EncodingMatch`.

        Raises:
            LookupError: A label is unknown.
            ValueError: `allowed` and `excluded` leave no encoding.
            LimitError: `data` exceeds a budget.
        """
        from .detection import detect

        return detect(
            data, allowed=allowed, excluded=excluded, use_declaration=use_declaration, sandbox=self
        )

    def detect_all(
        self,
        data: "ReadableBuffer",
        *,
        allowed: "detection.Labels" = None,
        excluded: "detection.Labels" = None,
        use_declaration: bool = True,
    ) -> "list[detection.EncodingMatch]":
        """Rank every encoding that the detector has not eliminated.

        This is `wasmhtml.detect.detect_all` with `sandbox=self`.

        Args:
            data: As in `wasmhtml.detect.detect_all`.
            allowed: As in `wasmhtml.detect.detect_all`.
            excluded: As in `wasmhtml.detect.detect_all`.
            use_declaration: As in `wasmhtml.detect.detect_all`.

        Returns:
            At least one `EncodingMatch`, the most probable first.

        Raises:
            LookupError: A label is unknown.
            ValueError: `allowed` and `excluded` leave no encoding.
            LimitError: `data` exceeds a budget.
        """
        from .detection import detect_all

        return detect_all(
            data, allowed=allowed, excluded=excluded, use_declaration=use_declaration, sandbox=self
        )

    def decode(self, data: "ReadableBuffer", encoding: str | None = None) -> str:
        """Decode bytes as `parse` does.

        This is `wasmhtml.detect.decode` with `sandbox=self`.

        Args:
            data: As in `wasmhtml.detect.decode`.
            encoding: As in `wasmhtml.detect.decode`.

        Returns:
            The text, with U+FFFD for each malformed byte sequence.

        Raises:
            LookupError: `encoding` is unknown.
            LimitError: `data` exceeds a budget.
        """
        from .detection import decode

        return decode(data, encoding, sandbox=self)

    def EncodingDetector(
        self,
        *,
        allowed: "detection.Labels" = None,
        excluded: "detection.Labels" = None,
        use_declaration: bool = True,
    ) -> "detection.EncodingDetector":
        """Create a detector for bytes that arrive in chunks.

        This is `wasmhtml.detect.EncodingDetector` with `sandbox=self`.

        Args:
            allowed: As in `wasmhtml.detect.EncodingDetector`.
            excluded: As in `wasmhtml.detect.EncodingDetector`.
            use_declaration: As in `wasmhtml.detect.EncodingDetector`.

        Returns:
            A new `EncodingDetector`.

        Raises:
            LookupError: A label is unknown.
            ValueError: `allowed` and `excluded` leave no encoding.
        """
        from .detection import EncodingDetector

        return EncodingDetector(
            allowed=allowed, excluded=excluded, use_declaration=use_declaration, sandbox=self
        )


default_sandbox = Sandbox()
default_sandbox._pool = default_pool
parse = default_sandbox.parse
parse_fragment = default_sandbox.parse_fragment
read_html = default_sandbox.read_html
