"""Validates and encodes the names and text of edits, so that they cannot be parsed as markup."""

import re
from collections.abc import Mapping
from functools import lru_cache

from .._runtime.reply import encode_text

_NAME_CHARACTER = r"""[^\x00-\x20\x7f-\x9f"'/<=>]"""
_ATTRIBUTE_NAME = f"{_NAME_CHARACTER}+"
_NAME_REQUIREMENT = """no space, control character or any of "'/<=>"""


def encode_data(text: str, parameter: str) -> bytes:
    """Return `text` as UTF-8. `parameter` is the name to use in an error message."""
    if not isinstance(text, str):
        raise TypeError(f"{parameter} must be a str; got {type(text).__name__}")
    if "\0" in text:
        index = text.index("\0")
        raise ValueError(f"{parameter} must not contain U+0000; got one at index {index}")
    return encode_text(text)


@lru_cache(maxsize=256)
def _encode_attribute_name(name: str) -> bytes:
    encoded_name = encode_data(name, "attribute name")
    if not re.fullmatch(_ATTRIBUTE_NAME, name):
        raise ValueError(
            f"attribute name must be non-empty and contain {_NAME_REQUIREMENT}; got {name!r}"
        )
    return encoded_name.lower() + b"\0"


def encode_attribute(name: str, value: str) -> bytes:
    """Return the lowercase `name`, a NUL and `value`."""
    if type(value) is str and "\0" not in value:  # encode_data, inlined for loops over elements.
        return _encode_attribute_name(name) + value.encode("utf-8", "surrogatepass")
    return _encode_attribute_name(name) + encode_data(value, "attribute value")


def encode_attributes(attributes: Mapping[str, str]) -> bytes:
    """Return the names and values of `attributes`, each terminated by a NUL."""
    return b"".join(encode_attribute(name, value) + b"\0" for name, value in attributes.items())


def encode_comment(data: str) -> bytes:
    encoded_data = encode_data(data, "data")
    # With scripting enabled, the content of noscript is raw text, so its end tag ends the comment.
    if terminator := re.search(r"\A-?>|--!?>|(?i:</noscript)", data):
        raise ValueError(
            f"data must not terminate the comment; got {terminator[0]!r}"
            f" at index {terminator.start()}"
        )
    return encoded_data


def encode_instruction(target: str, data: str) -> bytes:
    """Return the `target` of a processing instruction, a space and its `data`."""
    encoded = encode_data(target, "target") + b" " + encode_data(data, "data")
    if not re.fullmatch(r"(?!(?ai:xml(-stylesheet)?)\Z)[A-Za-z_][A-Za-z0-9_-]*", target):
        raise ValueError(
            "target must consist of ASCII letters, digits, '_' and '-', start with a letter or '_',"
            f" and be neither 'xml' nor 'xml-stylesheet'; got {target!r}"
        )
    if terminator := re.search(r">|(?i:</noscript)", data):  # as in encode_comment
        raise ValueError(
            f"data must not terminate the processing instruction; got {terminator[0]!r}"
            f" at index {terminator.start()}"
        )
    return encoded


def parse_tag(tag: str) -> tuple[str, bytes]:
    """Return the namespace and the lowercase local name of a tag such as "td" or "svg path"."""
    local_name = encode_data(tag, "tag").lower().rpartition(b" ")[2]
    match = re.fullmatch(f"(?:(svg|math) )?[A-Za-z]{_NAME_CHARACTER}*", tag)
    if not match:
        raise ValueError(
            'tag must be a name such as "td" or "svg path" that starts with an ASCII letter and'
            f" contains {_NAME_REQUIREMENT}; got {tag!r}"
        )
    return match[1] or "html", local_name
