"""The bytes and metadata of one page, and the selection of archive members."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from .._core.encoding_labels import select_host_codec
from .._core.errors import FileFormatError
from .._dom.nodes import Document
from .._dom.parsing import parse_document
from .._runtime.instance_pool import InstancePool, default_pool
from .._runtime.reply import encode_text
from .chunks import Chunks, join_chunks, peek_chunks
from .errors import format_names

PAGE_MEDIA_TYPES = "text/html", "application/xhtml+xml"
_MAX_BOM_SIZE = 4


@dataclass(slots=True)
class Page:
    chunks: Chunks  # single-use; raises only the errors that concern this page
    member: str | None = None  # the page's name in an archive
    charset: str | None = None  # from the HTTP or MIME Content-Type
    is_text: bool = False  # the chunks are UTF-8 from a text file or from a Python codec
    has_utf32_bom: bool = False
    url: str | None = None  # the base for relative links, from HTTP, WARC or MHTML

    def apply_encoding(self, requested_encoding: str | None) -> str | None:
        """Return the encoding label for the module. Call it before reading `chunks` or `is_text`.

        The label is `requested_encoding` or else a valid `charset`. For an encoding that only
        Python can decode, `chunks` is transcoded to UTF-8 instead, and `is_text` is set.
        """
        encoding = "utf-32" if self.has_utf32_bom else requested_encoding
        if self.is_text:
            return None
        if encoding is None:
            return self.charset if self.charset and _is_known_encoding(self.charset) else None
        if select_host_codec(encoding) is None:
            return encoding
        head_chunks, chunks = peek_chunks(self.chunks, _MAX_BOM_SIZE)
        codec = select_host_codec(encoding, b"".join(head_chunks)) or encoding
        self.chunks = map(encode_text, codecs.iterdecode(chunks, codec, "replace"))
        self.is_text = True
        return None

    def parse(
        self, pool: InstancePool, encoding: str | None, unwrap_comments: bool = False
    ) -> Document:
        encoding = self.apply_encoding(encoding)
        content = join_chunks(self.chunks, pool.limits.input)
        markup: str | bytes = content.decode("utf-8", "surrogatepass") if self.is_text else content
        del content  # a decoded page is not held twice
        return parse_document(markup, pool, encoding, unwrap_comments=unwrap_comments)


@lru_cache(maxsize=256)
def _is_known_encoding(charset: str) -> bool:
    try:
        default_pool.resolve_encoding_label(charset)
    except LookupError:
        return False
    return True


def to_page_url(location: object) -> str | None:
    """Return `location` without credentials, or `None` if it is not an HTTP or HTTPS URL."""
    match = re.fullmatch(r"(?i)(https?://)(?:[^/?#]*@)?+([^\0]*)", str(location).strip())
    return match[1] + match[2] if match else None


def is_pattern(member: str | None) -> bool:
    return member is not None and "*" in member


def matches_member(name: str, member: str) -> bool:
    """Match `name` to `member`. Only `*` is a wildcard: URLs often contain `?` and `[`."""
    return fnmatchcase(name, member.replace("[", "[[]").replace("?", "[?]"))


def select_members(
    format_name: str, names: Sequence[str], member: str | None, allow_multiple: bool
) -> list[int]:
    """Return the indexes in `names` that match `member`. Raise if the match is ambiguous."""
    if not names:
        raise FileFormatError(f"the {format_name} contains no HTML page")
    indexes = [i for i, name in enumerate(names) if member is None or matches_member(name, member)]
    if not indexes:
        raise FileFormatError(
            f"the {format_name} has no page {member!r}; it has {format_names(names)}"
        )
    if len(indexes) > 1 and not (allow_multiple and is_pattern(member)):
        raise FileFormatError(
            f"the {format_name} contains {len(indexes):,} pages; set the member option to one of "
            + format_names([names[i] for i in indexes])
        )
    return indexes
