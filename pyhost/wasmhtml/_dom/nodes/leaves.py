"""The nodes that cannot have children: `Text`, `Comment`, `ProcessingInstruction` and `Doctype`."""

from ..._runtime.abi_constants import (
    EDIT_SET_DATA,
    KIND_COMMENT,
    KIND_PROCESSING_INSTRUCTION,
    KIND_TEXT,
)
from ..markup_validation import encode_comment, encode_data, encode_instruction
from ..mutation import create_detached_node, edit_node
from ..node_values import read_doctype, read_target
from .editable import ChildNode


class CharacterData(ChildNode):
    """The base class of `Text`, `Comment` and `ProcessingInstruction`."""

    __slots__ = ()

    children = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.data[:40]!r}>"

    @property
    def data(self) -> str:
        """The node's content, the same as `text`. It can be assigned."""
        return self.text

    @data.setter
    def data(self, data: str) -> None:
        self._set_text(data)


class Text(CharacterData):
    """A text node. The constructor creates one with no parent.

    Args:
        data: The text, which is never parsed as markup.

    Raises:
        TypeError: If `data` is not a `str`.
        ValueError: If `data` contains U+0000.
    """

    __slots__ = ()

    def __init__(self, data: str) -> None:
        self._state, self._id = create_detached_node(KIND_TEXT, encode_data(data, "data"))

    def _set_text(self, text: str) -> None:
        edit_node(self._state, self._id, EDIT_SET_DATA, encode_data(text, "data"))


class Comment(CharacterData):
    """A comment node. The constructor creates one with no parent.

    Args:
        data: The text between `<!--` and `-->`.

    Raises:
        TypeError: If `data` is not a `str`.
        ValueError: If `data` contains U+0000 or would terminate the comment.
    """

    __slots__ = ()

    def __init__(self, data: str) -> None:
        self._state, self._id = create_detached_node(KIND_COMMENT, encode_comment(data))

    def _set_text(self, text: str) -> None:
        edit_node(self._state, self._id, EDIT_SET_DATA, encode_comment(text))


class ProcessingInstruction(CharacterData):
    """A processing instruction, `<?target data?>`. The constructor creates one with no parent.

    Args:
        target: The name after `<?`, such as `"php"`.
        data: The text after the target.

    Raises:
        TypeError: If `target` or `data` is not a `str`.
        ValueError: If `target` is invalid, or `data` contains U+0000 or would terminate the node.
    """

    __slots__ = ()

    def __init__(self, target: str, data: str = "") -> None:
        encoded = encode_instruction(target, data)
        self._state, self._id = create_detached_node(KIND_PROCESSING_INSTRUCTION, encoded)

    def __repr__(self) -> str:
        return f"<ProcessingInstruction {self.target[:40]!r} {self.data[:40]!r}>"

    @property
    def target(self) -> str:
        """The name after `<?`, in its original letter case."""
        return read_target(*self._get_location())

    def _set_text(self, text: str) -> None:
        encoded = encode_instruction(self.target, text)
        edit_node(self._state, self._id, EDIT_SET_DATA, encoded)


class Doctype(ChildNode):
    """The document type declaration of a parsed page."""

    __slots__ = ()

    children = ()

    @property
    def text(self) -> str:
        """The empty string. Assigning to it raises `AttributeError`."""
        return ""

    @text.setter
    def text(self, text: str) -> None:
        self._set_text(text)

    @property
    def name(self) -> str:
        """The name in lower case, such as `"html"`, or `""` if there is none."""
        return read_doctype(*self._get_location())[0]

    @property
    def public_id(self) -> str:
        """The public identifier, or `""` if there is none."""
        return read_doctype(*self._get_location())[1]

    @property
    def system_id(self) -> str:
        """The system identifier, or `""` if there is none."""
        return read_doctype(*self._get_location())[2]
