"""Renders rows as an HTML table for notebooks. All text from the page is escaped."""

from collections.abc import Sequence
from html import escape

_MAX_COLUMN_COUNT = 60
_MAX_TEXT_LENGTH = 300
# Without these classes, Jupyter typesets the text between two dollar signs as mathematics.
_TABLE_START_TAG = '<table class="tex2jax_ignore mathjax_ignore">'


def _render_cell(tag: str, value: object) -> str:
    text = "" if value is None else str(value)
    if len(text) > _MAX_TEXT_LENGTH:
        text = f"{text[:_MAX_TEXT_LENGTH]}…"
    text = escape(text).replace("\n", "<br>")
    return f"<{tag}>{text}</{tag}>"


def _render_row(tag: str, values: Sequence[object]) -> str:
    return f"<tr>{''.join(_render_cell(tag, value) for value in values[:_MAX_COLUMN_COUNT])}</tr>"


def render_table(
    column_names: Sequence[str], rows: Sequence[Sequence[object]], max_row_count: int = 60
) -> str:
    """Return the markup of a table, followed by its full shape if it was truncated."""
    head = f"<thead>{_render_row('th', column_names)}</thead>" if column_names else ""
    body = "".join(_render_row("td", row) for row in rows[:max_row_count])
    row_count, column_count = len(rows), len(rows[0]) if rows else len(column_names)
    note = ""
    if row_count > max_row_count or column_count > _MAX_COLUMN_COUNT:
        note = f"<p>Truncated from {row_count:,} rows × {column_count:,} columns</p>"
    return f"{_TABLE_START_TAG}{head}<tbody>{body}</tbody></table>{note}"
