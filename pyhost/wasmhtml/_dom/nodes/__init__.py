"""The public node classes. Their methods delegate to the operations in the parent package."""

from types import FunctionType

from ..._runtime.abi_constants import (
    KIND_COMMENT,
    KIND_DOCTYPE,
    KIND_DOCUMENT,
    KIND_ELEMENT,
    KIND_FRAGMENT,
    KIND_PROCESSING_INSTRUCTION,
    KIND_TEXT,
)
from ..node_handle import register_node_classes
from .document import Document, Fragment
from .element import Element
from .leaves import Comment, Doctype, ProcessingInstruction, Text
from .node import Node
from .queries import QueryMethods
from .string_match import StringMatch
from .table_methods import TableMethods

__all__ = [
    "Comment",
    "Doctype",
    "Document",
    "Element",
    "Fragment",
    "Node",
    "ProcessingInstruction",
    "StringMatch",
    "Text",
]

register_node_classes(
    {
        KIND_ELEMENT: Element,
        KIND_TEXT: Text,
        KIND_COMMENT: Comment,
        KIND_DOCTYPE: Doctype,
        KIND_PROCESSING_INSTRUCTION: ProcessingInstruction,
        KIND_DOCUMENT: Document,
        KIND_FRAGMENT: Fragment,
    }
)

# An error about the arguments of a method names the public class, not its private base class.
for _base, _public_class in (QueryMethods, Node), (TableMethods, Element):
    for _name, _method in vars(_base).items():
        if isinstance(_method, FunctionType):
            _method.__qualname__ = f"{_public_class.__name__}.{_name}"
