"""Parses markup in an instance from a pool, and returns the root node."""

import re
from typing import TYPE_CHECKING

from .._core.encoding_labels import select_host_codec, to_whatwg_label
from .._runtime.abi_constants import (
    PAGE_IS_FRAGMENT,
    PAGE_IS_TEXT,
    PAGE_SCRIPTING,
    PAGE_UNWRAPS_COMMENTS,
    ROOT_NODE,
)
from .._runtime.document_state import create_document_state
from .._runtime.instance_pool import InstancePool, default_pool
from .._runtime.reply import encode_text
from .nodes import Document, Element

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def to_bytes(data: "ReadableBuffer") -> bytes:
    """Return `data` as `bytes`, with a copy only if it is another bytes-like type."""
    try:
        return data if type(data) is bytes else memoryview(data).tobytes()
    except TypeError:
        message = f"the content of a page must be str or bytes; got {type(data).__name__}"
        raise TypeError(message) from None


def parse_document(
    markup: "str | ReadableBuffer",
    pool: InstancePool = default_pool,
    encoding: str | None = None,
    scripting: bool = False,
    unwrap_comments: bool = False,
) -> Document:
    """Parse `markup` as a document. `encoding` is ignored if `markup` is a `str`."""
    flags = PAGE_SCRIPTING if scripting else 0
    if unwrap_comments:
        flags |= PAGE_UNWRAPS_COMMENTS
    if isinstance(markup, str):
        state = create_document_state(pool, encode_text(markup), b"", flags | PAGE_IS_TEXT)
    elif encoding is not None and (codec := select_host_codec(encoding, data := to_bytes(markup))):
        pool.limits.compute_budgets(len(data))
        text = encode_text(data.decode(codec, "replace"))
        state = create_document_state(pool, text, b"", flags | PAGE_IS_TEXT)
        state.encoding = codec
    else:
        label = b"" if encoding is None else to_whatwg_label(encoding)
        state = create_document_state(
            pool, markup if type(markup) is bytes else to_bytes(markup), label, flags
        )
    document = Document()
    document._state = state
    document._id = ROOT_NODE
    document._text = None
    return document


def parse_in_context(
    markup: "str | ReadableBuffer", pool: InstancePool, context: str, scripting: bool
) -> Element:
    """Parse `markup` as the content of a `context` element, and return that element."""
    if not re.fullmatch(r"(?:svg |math )?[A-Za-z][^\s/>\0]*", context):
        raise ValueError(f'context must be a tag name such as "td" or "svg path"; got {context!r}')
    flags = PAGE_IS_FRAGMENT | (PAGE_SCRIPTING if scripting else 0)
    if isinstance(markup, str):
        markup, flags = encode_text(markup), flags | PAGE_IS_TEXT
    element = object.__new__(Element)
    element._state = create_document_state(pool, to_bytes(markup), encode_text(context), flags)
    element._id = ROOT_NODE
    element._text = None
    return element
