"""The pages of an MHTML archive: a browser's or Office's "single file web page"."""

import binascii
import codecs
import email
import email.errors
import email.utils
import re
from collections.abc import Iterator
from email.message import Message

from .._runtime.instance_pool import InstancePool
from .chunks import Chunks
from .errors import translate_errors
from .page import PAGE_MEDIA_TYPES, Page, select_members, to_page_url

_FORMAT_NAME = "MHTML archive"
_EXCEL_SHEET_TABS = "tabstrip.htm"
_ENCODING_HEADER = "Content-Transfer-Encoding"
_TRANSFER_ENCODINGS = "", "7bit", "8bit", "binary", "quoted-printable", "base64"
_ID_DELIMITERS = "<> \t\r\n"


def _get_part_name(part: Message, index: int) -> str:
    """Return the last segment of the Content-Location of `part`, or else "part<index>"."""
    location = str(part.get("Content-Location", "")).strip()
    return location.replace("\\", "/").rpartition("/")[2] or f"part{index}"


def _has_defect(part: Message, defect_type: type) -> bool:
    return any(isinstance(defect, defect_type) for defect in part.defects)


def _decode_part(part: Message) -> Chunks:
    """Yield the body of `part`. `get_payload` alone ignores a folded header and bad base64."""
    header = str(part.get(_ENCODING_HEADER, ""))
    encoding = re.sub(r'\([^()]*\)|[\s";]', "", header).lower()
    with translate_errors(_FORMAT_NAME):
        if _has_defect(part, email.errors.MissingHeaderBodySeparatorDefect):
            raise ValueError("a part has an invalid header line")
        if encoding not in _TRANSFER_ENCODINGS:
            raise ValueError(f"unknown {_ENCODING_HEADER} {encoding}")
        if encoding == "base64":
            yield binascii.a2b_base64("".join(part.get_payload().split()), strict_mode=True)
        else:
            del part[_ENCODING_HEADER]
            part[_ENCODING_HEADER] = encoding
            yield part.get_payload(decode=True)


def _create_page(name: str, part: Message) -> Page:
    with translate_errors(_FORMAT_NAME):
        url = to_page_url("".join(str(part.get("Content-Location")).split()))
        return Page(_decode_part(part), name, part.get_content_charset(), url=url)


def _find_root_parts(message: Message) -> list[Message]:
    """Return the part that the `start` parameter names (RFC 2387), and its descendants."""
    for container in message.walk():
        if container.is_multipart() and (start := container.get_param("start")):
            content_id = email.utils.collapse_rfc2231_value(start).strip(_ID_DELIMITERS)
            for part in container.walk():
                if str(part.get("Content-ID", "")).strip(_ID_DELIMITERS) == content_id:
                    return list(part.walk())
            raise ValueError(f"no part has the Content-ID in start={content_id}")
    return []


def _select_main_parts(
    parts: list[tuple[str, Message]], pool: InstancePool, prefers_tables: bool
) -> list[tuple[str, Message]]:
    """Return the first (root) part, or else the later parts that have a table (the worksheets).

    The root is returned if it has a table or, without `prefers_tables`, if it is not a frameset.
    """

    def has_element(name: str, part: Message, selector: str = "table") -> bool:
        if name == _EXCEL_SHEET_TABS:
            return False
        return _create_page(name, part).parse(pool, None).select_one(selector) is not None

    if len(parts) < 2 or has_element(*parts[0], "table" if prefers_tables else "body"):
        return parts[:1]
    return [part for part in parts[1:] if has_element(*part)] or parts[:1]


def read_mhtml_pages(
    content: bytes,
    pool: InstancePool,
    member: str | None,
    allow_multiple: bool,
    prefers_tables: bool,
) -> Iterator[Page]:
    with translate_errors(_FORMAT_NAME):
        message = email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8).lstrip())
        html_parts = [
            part for part in message.walk() if part.get_content_type() in PAGE_MEDIA_TYPES
        ]
        close_defect = email.errors.CloseBoundaryNotFoundDefect
        if any(_has_defect(part, close_defect) for part in message.walk()):
            raise EOFError
        parts = [(_get_part_name(part, index), part) for index, part in enumerate(html_parts)]
        if member in (None, "*"):
            root_parts = set(_find_root_parts(message))
            parts.sort(key=lambda named_part: named_part[1] not in root_parts)
            parts = _select_main_parts(parts, pool, prefers_tables)
    for index in select_members(_FORMAT_NAME, [name for name, _ in parts], member, allow_multiple):
        yield _create_page(*parts[index])
