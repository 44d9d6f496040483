"""Writes api.md from the docstrings of the public API: `python docs/generate_api.py`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import wasmhtml
import wasmhtml.detect

_INTRODUCTION = """\
# API reference

Generated from the docstrings by `docs/generate_api.py`. `help()` and editors show the same text.
"""
_SECTION_HEADING = re.compile(r"(?m)^(Args|Attributes|Returns|Yields|Raises):\n")


class PublicObject(NamedTuple):
    name: str
    value: Any
    is_member: bool


def _list_members(public_class: type, public_classes: set[type]) -> Iterator[tuple[str, Any]]:
    """Yield the methods and properties that no public base class documents already."""
    inherited = {
        id(inspect.getattr_static(base, name))
        for base in public_classes.intersection(public_class.__mro__[1:])
        for name in dir(base)
    }
    names = [
        name
        for base in public_class.__mro__
        if base.__module__.startswith("wasmhtml")
        for name in vars(base)
        if not name.startswith("_")
    ]
    for name in dict.fromkeys(names):
        member = inspect.getattr_static(public_class, name)
        is_documentable = isinstance(member, property | staticmethod | classmethod)
        if (is_documentable or inspect.isfunction(member)) and id(member) not in inherited:
            yield name, getattr(public_class, name)


def list_public_objects() -> Iterator[PublicObject]:
    """Yield the public functions, and then each public class followed by its members."""
    exports = {name: getattr(wasmhtml, name) for name in wasmhtml.__all__ if name != "detect"}
    exports |= {
        f"detect.{name}": getattr(wasmhtml.detect, name) for name in wasmhtml.detect.__all__
    }
    classes = {value for value in exports.values() if inspect.isclass(value)}
    for name, value in sorted(exports.items(), key=lambda item: inspect.isclass(item[1])):
        yield PublicObject(name, value, False)
        if inspect.isclass(value):
            for member_name, member in _list_members(value, classes):
                yield PublicObject(f"{name}.{member_name}", member, True)


def list_parameters(value: Any) -> list[inspect.Parameter] | None:
    """Return the parameters that a caller passes, or None if users do not call `value`."""
    if isinstance(value, property):
        return None
    if inspect.isclass(value) and not any(
        inspect.isfunction(inspect.getattr_static(value, name, None)) or name in vars(value)
        for name in ("__init__", "_fields")
    ):
        return None
    parameters = inspect.signature(value).parameters.values()
    return [parameter for parameter in parameters if parameter.name != "self"]


def _format_signature(item: PublicObject) -> str:
    parameters = list_parameters(item.value)
    if parameters is None:
        return item.name
    untyped = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return item.name + re.sub(r"Limits\([^)]*\)", "Limits()", str(inspect.Signature(untyped)))


def _format_section(heading: str, body: str) -> str:
    entries = re.split(r"\n(?=\S)", inspect.cleandoc("\n" + body))
    entries = [" ".join(entry.split()) for entry in entries]
    if heading in ("Returns", "Yields"):
        return f"**{heading}:** {' '.join(entries)}"
    items = [re.sub(r"^([^:]+):", r"`\1`:", entry) for entry in entries]
    title = "Parameters" if heading == "Args" else heading
    return f"**{title}:**\n\n" + "\n".join(f"- {item}" for item in items)


def _format_object(item: PublicObject) -> str:
    prose, *sections = _SECTION_HEADING.split(inspect.getdoc(item.value) or "")
    parts = [f"{'###' if item.is_member else '##'} {item.name}"]
    if (signature := _format_signature(item)) != item.name:
        parts.append(f"`{signature}`")
    if inspect.isclass(item.value):
        bases = [base.__name__ for base in item.value.__mro__[1:]]
        if base := next((name for name in bases if name in wasmhtml.__all__), None):
            parts.append(f"Subclass of [`{base}`](#{base.lower()}).")
    parts += [prose.strip(), *map(_format_section, sections[::2], sections[1::2])]
    return "\n\n".join(parts) + "\n"


def generate() -> dict[str, str]:
    """Return the content of each generated file, by its name."""
    return {"api.md": "\n".join([_INTRODUCTION, *map(_format_object, list_public_objects())])}


if __name__ == "__main__":
    for file_name, text in generate().items():
        Path(__file__).with_name(file_name).write_text(text, "utf-8")
