"""The result of `Node.describe_tables`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .element import Element


@dataclass(frozen=True, slots=True)
class TableInfo:
    """The metadata that identifies one table, as returned by `Node.describe_tables`.

    Attributes:
        index: The table's index in the result of `tables()` on the same node.
        id: The value of its `id` attribute, or `None`.
        classes: The names in its `class` attribute.
        caption: The text of its `caption` element, or `None`.
        heading: The text of the last non-empty `h1` to `h6` before the table, or `None`. Before the
            page's first heading, it is the last entirely bold line since the previous table.
        shape: The row count and column count of `rows()`.
        element: The `table` element.
        is_layout: Whether the table positions content, such as a menu, rather than holds data.
        is_hidden: Whether the table or one of its ancestors is hidden.
        column_names: The keys of `records()`, as far as the first 1,000 rows determine them.
        preview: The values of the first three records, each truncated to 80 characters.
    """

    index: int
    id: str | None
    classes: tuple[str, ...]
    caption: str | None
    heading: str | None
    shape: tuple[int, int]
    element: "Element"
    is_layout: bool
    is_hidden: bool
    column_names: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]


class TableList(list[TableInfo]):
    """A list of `TableInfo` that a notebook displays as a table."""

    def _repr_html_(self) -> str:
        from ..html_repr import render_table

        column_names = ["index", "id", "classes", "caption", "heading", "rows", "columns"]
        column_names += ["is_layout", "is_hidden", "column_names"]
        rows = [
            [info.index, info.id, " ".join(info.classes), info.caption, info.heading, *info.shape]
            + [info.is_layout, info.is_hidden, ", ".join(info.column_names)]
            for info in self
        ]
        return render_table(column_names, rows, max_row_count=1000)
