"""Converts between WHATWG encoding labels and Python codec names."""

import codecs
from functools import lru_cache

_MAX_LABEL_LENGTH = 64
UTF32_BOMS = codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE
# Python has codecs for these labels, but the Encoding Standard defines them as undecodable.
_REPLACEMENT_LABELS = "csiso2022kr", "hz-gb-2312", "iso-2022-kr"

_SHARED_NAMES = "utf-8 utf-16 ascii cp866 koi8-r koi8-u tis-620 gbk gb2312 gb18030 big5 shift_jis"
# Keyed by the canonical codec name, to which Python resolves every alias.
_LABEL_BY_CODEC = {
    **{name: name for name in _SHARED_NAMES.split()},
    **{f"cp{number}": f"cp{number}" for number in range(1250, 1259)},
    **{f"iso8859-{part}": f"iso-8859-{part}" for part in range(1, 17)},
    "utf-8-sig": "utf-8",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
    "mac-roman": "macintosh",
    "mac-cyrillic": "x-mac-cyrillic",
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "cp950": "big5",
    "big5hkscs": "big5",
    "euc_jp": "euc-jp",
    "euc_kr": "euc-kr",
    "iso2022_jp": "iso-2022-jp",
    "iso2022_jp_ext": "iso-2022-jp",
}
# Only the WHATWG names that Python does not know, or for which it has a closer codec.
_CODEC_BY_NAME = {
    "windows-874": "cp874",
    "ISO-8859-8-I": "ISO-8859-8",
    "x-mac-cyrillic": "mac-cyrillic",
    "GBK": "gb18030",
    "Big5": "big5hkscs",
    "Shift_JIS": "cp932",
    "EUC-KR": "cp949",
    "ISO-2022-JP": "iso2022_jp_ext",
}


def create_encoding_error(encoding: str) -> LookupError:
    return LookupError(f"unknown encoding: {encoding[:_MAX_LABEL_LENGTH]!r}")


@lru_cache(maxsize=256)
def to_whatwg_label(encoding: str) -> bytes:
    """Return the label to pass to the module, which knows WHATWG labels but not Python aliases."""
    if not isinstance(encoding, str):
        raise TypeError(f"encoding must be a str; got {type(encoding).__name__}")
    label = encoding.strip(" \t\n\f\r")
    if not (0 < len(label) <= _MAX_LABEL_LENGTH and label.isascii() and label.isprintable()):
        raise create_encoding_error(encoding)
    try:
        return _LABEL_BY_CODEC.get(codecs.lookup(label).name, label).encode()
    except LookupError:
        return label.encode()


@lru_cache(maxsize=256)
def _find_host_codec(encoding: str) -> str | None:
    label = to_whatwg_label(encoding).decode()
    if label.lower() in _REPLACEMENT_LABELS:
        return None
    try:
        codec = codecs.lookup(label).name
        b"a".decode(codec, "replace")  # raises for a codec that does not decode bytes to text
    except (LookupError, UnicodeError):
        return None
    return None if codec in _LABEL_BY_CODEC else codec


def select_host_codec(encoding: str, head: bytes = b"") -> str | None:
    """Return the Python codec for `encoding`, or `None` if the module handles that label.

    `head` is the start of the data. As in the module, a byte-order mark overrides `encoding`.
    """
    codec = _find_host_codec(encoding)
    if codec is None:
        return None
    if head.startswith(UTF32_BOMS):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-8-sig" if head.startswith(codecs.BOM_UTF8) else "utf-16"
    return "utf-32-le" if codec == "utf-32" else codec  # the incremental decoder requires a BOM


def get_python_codec(name: str, has_bom: bool) -> str:
    """Return the closest codec to the WHATWG encoding `name`. With `has_bom`, it strips the BOM."""
    if has_bom:
        return "utf-8-sig" if name == "UTF-8" else "utf-16"
    return _CODEC_BY_NAME.get(name, name)
