"""Identifies a file type by its signature. Suffixes are unreliable: an .xls is often HTML."""

import re

from .._core.errors import FileFormatError

HEAD_SIZE = 1 << 16  # in MHTML, long headers can precede MIME-Version

_CODECS_BY_SUFFIX = {
    "gz": "gzip",
    "bz2": "bzip2",
    "xz": "xz",
    "lzma": "xz",
    "lz4": "lz4",
    "br": "br",
    "zst": "zstd",
    "zstd": "zstd",
    "zip": "zip",
}
_PAGE_SUFFIXES = ("html", "htm", "xhtml", "xls", "mht", "mhtml")

_LEADING_SPACE = rb"(?:\xef\xbb\xbf)?\s*+"
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\0",
    "lz4": rb"\x04\x22\x4d\x18",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "skippable_frame": rb"[\x50-\x5f]\x2a\x4d\x18",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "warc": rb"WARC/\d\.\d",
    "mhtml": _LEADING_SPACE
    + rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?i:MIME-Version:|Content-Type:\s*multipart/)",
    "workbook": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1|\x09[\0\x02\x04\x08][\x04-\x10]\0\0",
    "xml_workbook": _LEADING_SPACE + rb"(?:<\?[^>]*>\s*)*<(?:ss:)?Workbook\b",
    "utf32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "pdf": _LEADING_SPACE + rb"%PDF-",
    "image": rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a",
    "other_archive": rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|(?s:.{257})ustar(?:\x0000|  \0)",
}
_SIGNATURE = re.compile(
    b"|".join(
        b"(?P<%b>%b)" % (file_type.encode(), signature)
        for file_type, signature in _SIGNATURES.items()
    )
)
_UNSUPPORTED_TYPES = {
    "workbook": "a binary Excel workbook or Office document, not HTML: use a spreadsheet library",
    "xml_workbook": "an Excel 2003 XML workbook, not HTML: use a spreadsheet library",
    "pdf": "a PDF, not HTML",
    "image": "an image, not HTML",
    "other_archive": "a tar, 7z or RAR archive: extract it first",
}
_MARKUP_START = re.compile(_LEADING_SPACE + rb"<[!?a-z][-a-z]{2}|\xff\xfe|\xfe\xff", re.IGNORECASE)
_TAG = re.compile(rb"<[a-z]++[0-9]?(?:>|\s[a-z])", re.IGNORECASE)
_BINARY_BYTE = re.compile(rb"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]")  # as in the MIME Sniffing Standard
_TEXT_SAMPLE_SIZE = 4096
_MIN_TEXT_SIZE = 256  # shorter compressed data can lack a binary byte by chance
_EXCEL_FRAMESET = b'<meta name="Excel Workbook Frameset">'


def split_suffix(name: str) -> tuple[str, str]:
    stem, dot, suffix = name.rpartition(".")
    return (stem, suffix.lower()) if dot else (name, "")


def _get_inner_suffix(name: str) -> str:
    stem, suffix = split_suffix(name)
    return split_suffix(stem)[1] if suffix in _CODECS_BY_SUFFIX else suffix


def is_page_name(name: str) -> bool:
    return _get_inner_suffix(name) in _PAGE_SUFFIXES


def is_warc_name(name: str) -> bool:
    return _get_inner_suffix(name) == "warc"


def is_input_name(name: str) -> bool:
    """Return whether a directory walk includes a file named `name`."""
    return is_page_name(name) or is_warc_name(name) or split_suffix(name)[1] == "zip"


def is_compressed(head: bytes) -> bool:
    """Return whether `head`, which a suffix or a header labels as compressed, really is.

    Browsers and crawlers often decompress a page but retain its suffix or Content-Encoding, and
    `.br` is also a top-level domain.
    """
    if _MARKUP_START.match(head):
        return False
    if _BINARY_BYTE.search(head, 0, _TEXT_SAMPLE_SIZE):
        return True
    return len(head) < _MIN_TEXT_SIZE and not _TAG.search(head)


def identify_file_type(head: bytes, name: str) -> str:
    """Return a codec, "zip", "mhtml", "warc", "utf32" or "html". Raise for an unsupported type."""
    match = _SIGNATURE.match(head)
    file_type = match.lastgroup if match else None
    if file_type in _UNSUPPORTED_TYPES:
        raise FileFormatError(f"the file is {_UNSUPPORTED_TYPES[file_type]}")
    suffix_codec = _CODECS_BY_SUFFIX.get(split_suffix(name)[1])
    if file_type == "skippable_frame":  # lz4 and zstd share its signature
        next_frame = head[8 + int.from_bytes(head[4:8], "little") :]
        is_lz4 = suffix_codec == "lz4" or re.match(_SIGNATURES["lz4"], next_frame)
        return "lz4" if is_lz4 else "zstd"
    if file_type:
        return file_type
    # Brotli has no signature, and corruption can destroy that of another codec.
    if suffix_codec and is_compressed(head):
        return suffix_codec
    if _EXCEL_FRAMESET in head[:4096]:
        raise FileFormatError(
            "the file is only the frameset of a workbook that Excel saved as a web page: "
            "read sheet001.htm and the other sheets, in the directory that was saved with it"
        )
    return "html"
