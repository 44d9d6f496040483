"""Formats tables as aligned terminal text or as Markdown. No cell is truncated."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

from .._dom.markdown import escape_heading, format_pipe_rows
from .._export.escaping import escape_controls, escape_to_one_line, format_slots
from .._export.layouts import split_block
from .._export.table_extractor import Block, Table

_MAX_COLUMN_WIDTH = 80
_MIN_WRAP_WIDTH = 12
_COLUMN_GAP = "  "


def _format_title(table: Table, include_source: bool) -> str:
    title = f"table {table.index}" + (f" #{table.id}" if table.id else "")
    title += f": {table.caption}" if table.caption else ""
    return f"{table.source}, {title}" if include_source else title


def _measure_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrap_line(line: str, width: int) -> Iterator[str]:
    """Break `line` at the last space that fits, or else inside the word."""
    start = used_width = 0
    for end, character in enumerate(line):
        character_width = _measure_width(character)
        if used_width + character_width > width:
            space_index = line.rfind(" ", start + 1, end + 1)
            yield line[start : end if space_index < 0 else space_index]
            start = end if space_index < 0 else space_index + 1
            used_width = _measure_width(line[start:end]) - (character_width if start > end else 0)
        used_width += character_width
    yield line[start:]


def _fit_widths(widths: list[int], terminal_width: int | None) -> list[int]:
    """Reduce the largest `widths` to fit `terminal_width`, unless no reduction is enough."""
    if terminal_width is not None:
        for max_width in range(_MAX_COLUMN_WIDTH, _MIN_WRAP_WIDTH - 1, -1):
            if (
                sum(min(width, max_width) + len(_COLUMN_GAP) for width in widths) - len(_COLUMN_GAP)
                <= terminal_width
            ):
                return [min(width, max_width) for width in widths]
    return [min(width, _MAX_COLUMN_WIDTH) for width in widths]


def _format_row(row: Sequence[str], widths: list[int]) -> Iterator[str]:
    joined_text = "".join(row)
    if joined_text.isascii() and "\n" not in joined_text:
        line = _COLUMN_GAP.join(map(str.ljust, row, widths))
        if len(line) == sum(widths) + len(_COLUMN_GAP) * (len(widths) - 1):
            yield line.rstrip() + "\n"
            return
    cells = [
        [
            part
            for line in cell.split("\n")
            for part in ([line] if _measure_width(line) <= width else _wrap_line(line, width))
        ]
        for cell, width in zip(row, widths)
    ]
    for parts in zip_longest(*cells, fillvalue=""):
        padded = (part + " " * (width - _measure_width(part)) for part, width in zip(parts, widths))
        yield _COLUMN_GAP.join(padded).rstrip() + "\n"


def _escape_cells(slots: Sequence[str], escape: Callable[[str], str]) -> Sequence[str]:
    """Apply `escape` to each slot, unless one pass over the joined text changes nothing."""
    joined_text = " ".join(slots)
    return slots if escape(joined_text) == joined_text else list(map(escape, slots))


def format_aligned_block(block: Block, terminal_width: int | None) -> Iterator[str]:
    column_count = len(block.names)
    if not column_count:
        return
    cells = _escape_cells(
        block.names + format_slots(block.slots), lambda text: escape_controls(text).expandtabs()
    )
    columns = ("\n".join(cells[index::column_count]).split("\n") for index in range(column_count))
    widths = _fit_widths(
        [max(1, *map(_measure_width, set(lines))) for lines in columns], terminal_width
    )
    for index, row in enumerate(zip(*[iter(cells)] * column_count)):
        yield from _format_row(row, widths)
        if not index:
            yield _COLUMN_GAP.join("-" * width for width in widths) + "\n"


def format_terminal_tables(
    tables: Iterable[Table], include_source: bool, terminal_width: int | None
) -> Iterator[str]:
    for index, table in enumerate(tables):
        yield ("\n" if index else "") + escape_to_one_line(
            _format_title(table, include_source)
        ) + "\n\n"
        for block in table.blocks:
            yield from format_aligned_block(block, terminal_width)
            yield from (f"note: {escape_to_one_line(note)}\n" for note in block.notes)


def format_markdown_tables(tables: Iterable[Table], include_source: bool) -> Iterator[str]:
    for index, table in enumerate(tables):
        title = escape_heading(escape_to_one_line(_format_title(table, include_source)))
        yield "\n" * (index > 0) + f"### {title}\n"
        for block_index, block in enumerate(table.blocks):
            if not (column_count := len(block.names)):
                continue
            if not block_index:
                names = _escape_cells(block.names, escape_controls)
                yield "\n" + format_pipe_rows(names, column_count, has_header=True)
            for chunk in split_block(block):
                slots = _escape_cells(format_slots(chunk), escape_controls)
                yield format_pipe_rows(slots, column_count, has_header=False)
            yield from (
                f"\nNote: {escape_heading(escape_controls(note))}\n" for note in block.notes
            )
