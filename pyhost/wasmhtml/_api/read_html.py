"""`read_html`: a replacement for `pandas.read_html`. docs/migration.md lists the differences."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Literal, cast

from .._core.errors import LimitError
from .._core.lazy_module import LazyModule
from .._dom.nodes import Element, Node
from .._dom.parsing import parse_document
from .._tables.options import ColumnTypes, ErrorPolicy, Header, LinkColumns, NaValues, TableOptions
from .base_sandbox import BaseSandbox

if TYPE_CHECKING:
    import pandas

    from .._frames import pandas_options
else:
    pandas_options = LazyModule(".._frames.pandas_options", __package__)

Source = str | bytes | bytearray | memoryview | os.PathLike[str] | IO[bytes] | IO[str] | Node
SkipRows = int | Iterable[int] | slice | None

_DEFAULT_MATCH = ".+"
_NOT_MARKUP_MESSAGE = (
    "a str or bytes source must be HTML markup; got {!r}, which contains no '<'. "
    "For a file, pass a pathlib.Path; for a URL, pass urllib.request.urlopen(url)"
)


def _parse_source(
    sandbox: BaseSandbox, source: Source, encoding: str | None, unwrap_comments: bool
) -> Node:
    if isinstance(source, Node):
        if unwrap_comments:
            raise ValueError("unwrap_comments must be False for a parsed source; pass it to parse")
        return source
    if isinstance(source, str | bytes | bytearray | memoryview):
        if isinstance(source, str) and "<" not in source:
            raise ValueError(_NOT_MARKUP_MESSAGE.format(source[:80]))
        return parse_document(source, sandbox._pool, encoding, unwrap_comments=unwrap_comments)
    from .._input.sources import open_page

    with open_page(source, sandbox._pool, None) as page:
        return page.parse(sandbox._pool, encoding, unwrap_comments)


def _resolve_skipped_rows(skiprows: SkipRows, max_row_count: int) -> Sequence[int]:
    """Return the ascending row indexes below `max_row_count` that `skiprows` specifies."""
    if skiprows is None:
        return ()
    if isinstance(skiprows, slice):
        return sorted(range(max_row_count)[skiprows])
    rows = list(skiprows) if isinstance(skiprows, Iterable) else [skiprows]
    if not all(hasattr(row, "__index__") for row in rows):
        raise TypeError(
            f"skiprows must be a row count, a list of row indexes or a slice; got {skiprows!r}"
        )
    if any(row < 0 for row in rows):
        raise ValueError(f"skiprows must not be negative; got {skiprows!r}")
    if isinstance(skiprows, Iterable):
        return sorted({row for row in rows if row < max_row_count})
    return range(min(skiprows, max_row_count))


def _has_attributes(table: Element, class_name: str | None, attrs: Mapping[str, str]) -> bool:
    classes = table.attr("class", "")
    has_class = class_name is None or class_name in (classes, *classes.split())
    return has_class and all(table.attr(name) == value for name, value in attrs.items())


def _select_table_node_ids(
    root: Node, pattern: re.Pattern[str], attrs: Mapping[str, str], options: TableOptions
) -> list[int]:
    filters = {"class" if name == "class_" else name: value for name, value in attrs.items()}
    class_name = filters.pop("class", None)
    elements = root.find_all("table", class_=class_name, attrs=filters)
    if (
        isinstance(root, Element)
        and root.tag == "table"
        and _has_attributes(root, class_name, filters)
    ):
        elements.insert(0, root)
    node_ids = [element._get_location()[1] for element in elements]
    if not node_ids or pattern.pattern == _DEFAULT_MATCH:
        return node_ids
    # The module's pandas rules decide later which empty tables produce a frame.
    from .._tables.selection import TableSelection, request_selection  # deferred: saves 1 ms

    selection = TableSelection(match=pattern, keeps_empty=True)
    tables, _ = request_selection(*root._get_location(), selection, options)
    matches = {table.node_id for table in tables}
    return [node_id for node_id in node_ids if node_id in matches]


def _has_commented_match(
    root: Node, pattern: re.Pattern[str], attrs: Mapping[str, str], options: TableOptions
) -> bool:
    """Return whether unwrapping the comments below `root` adds a table that passes the filters."""
    state = root._get_location()[0]
    if not re.search(b"<!--", state.source):
        return False
    try:
        unwrapped = parse_document(root.html, state.pool, unwrap_comments=True)
        match_count = len(_select_table_node_ids(unwrapped, pattern, attrs, options))
    except LimitError:
        return False
    return match_count > len(_select_table_node_ids(root, pattern, attrs, options))


def _create_no_tables_error(
    source: Source, pattern: re.Pattern[str], attrs: object, is_in_comment: bool
) -> ValueError:
    if isinstance(source, bytes) and source and b"<" not in source:
        return ValueError(_NOT_MARKUP_MESSAGE.format(source[:80]))
    message = "No tables found"  # as in pandas, because callers test for this text
    if pattern.pattern != _DEFAULT_MATCH:
        message += f" matching regex {pattern.pattern!r}"
    if attrs:
        message += f" with attrs {attrs!r}"
    if is_in_comment:
        message += "; the requested table is in a comment: pass unwrap_comments=True"
    return ValueError(message)


def read_html(
    self: BaseSandbox,  # this function is the method `Sandbox.read_html`
    source: Source,
    *,
    match: str | re.Pattern[str] = _DEFAULT_MATCH,
    header: Header = None,
    index_col: int | str | Sequence[int | str] | None = None,
    skiprows: SkipRows = None,
    attrs: Mapping[str, str] | None = None,
    parse_dates: bool | Sequence[Any] | Mapping[str, Sequence[Any]] = False,
    thousands: str | None = "auto",
    encoding: str | None = None,
    decimal: str = "auto",
    converters: Mapping[Any, Callable[[Any], object]] | None = None,
    na_values: NaValues | Mapping[Any, NaValues] = None,
    keep_default_na: bool = True,
    displayed_only: bool = True,
    extract_links: Literal["header", "footer", "body", "all"] | None = None,
    dtype_backend: Literal["numpy_nullable", "pyarrow"] | None = None,
    drop: str | None = None,
    raw: bool = False,
    accounting: bool = False,
    clean: bool = False,
    column_types: ColumnTypes = None,
    errors: ErrorPolicy = "raise",
    link_columns: LinkColumns = None,
    base_url: str | None = None,
    unwrap_comments: bool = False,
) -> "list[pandas.DataFrame]":
    """Read the tables of a page as pandas frames, with the parameters of `pandas.read_html`.

    Requires the `pandas` extra. The differences from pandas are listed in docs/migration.md.

    Args:
        source: The page: markup as `str` or `bytes`, a `pathlib.Path`, an open file, an HTTP
            response from urllib, requests or httpx, or a parsed `Document` or `Element`. A `str` is
            never treated as a path or URL.
        match: A regular expression that must occur in the caption or in a cell of a table. A line
            break in the text is matched as a space.
        header: The header rows: a row index, a list of row indexes, `"auto"` or `"th"`. `None`
            means `"th"`: the `thead` rows, or else the leading rows of `th` cells. With `clean` or
            `accounting`, it means `"auto"`.
        index_col: The column or columns, by index or name, that become the frame's index.
        skiprows: The rows to remove before the header is determined: a count of leading rows, a
            list of row indexes or a slice.
        attrs: Attribute values that a table must have, such as `{"id": "fares"}`.
        parse_dates: The columns to parse as dates: `True` for `index_col`, a list of columns or of
            column lists to combine, or a mapping from new names to such lists.
        thousands: The thousands separator, `None` for none, or `"auto"` for the default, which
            depends on `decimal` and on the page's language.
        encoding: An encoding label for a page in bytes, or `None` to detect the encoding.
        decimal: The decimal separator, or `"auto"` for the default, which depends on `thousands`
            and on the page's language.
        converters: A mapping from column names or indexes to functions that convert a cell's text.
        na_values: Additional values that are read as missing, or a mapping from columns to them.
        keep_default_na: Whether an empty cell is read as missing.
        displayed_only: Whether hidden tables, rows, cells and text are excluded.
        extract_links: The section whose cells become `(text, link)` pairs: `"header"`, `"body"`,
            `"footer"` or `"all"`.
        dtype_backend: `"numpy_nullable"` or `"pyarrow"` for nullable dtypes, or `None` for NumPy.
        drop: A CSS selector for the elements to exclude, such as footnote references.
        raw: Whether to use each cell's textContent instead of its rendered text.
        accounting: Whether to merge amounts that are split across cells, as in `Element.records`.
        clean: Whether to return frames that are ready for analysis, as in `Element.records`.
        column_types: Types to force, by column name, in each table that has the column.
        errors: `"raise"` or `"null"`, for a cell that does not convert to a forced type.
        link_columns: The names of the columns to follow with a `"name / url"` column, or `True`
            for every column that has a link.
        base_url: The page's URL, against which the links of `link_columns` are resolved.
        unwrap_comments: As in `parse`.

    Returns:
        One frame for each selected table, in document order.

    Raises:
        ValueError: No table is selected, `source` is a string without markup, or an option has an
            invalid value.
        TypeError: An option is unknown or has an invalid type.
        LookupError: `encoding` is not a known encoding label.
        OSError: `source` is a file that cannot be read, or a response whose status is not 2xx.
        FileFormatError: `source` is truncated, or does not contain exactly one HTML page.
        LimitError: The page exceeds one of the sandbox's limits.
        ImportError: pandas is not installed.
    """
    na_by_column = na_values if na_values is not None and isinstance(na_values, Mapping) else {}
    frame_options = pandas_options.FrameOptions(
        index_col, parse_dates, converters or {}, na_by_column, extract_links, dtype_backend
    )
    if isinstance(header, bool):
        raise TypeError(f"header must be a row index, a list of row indexes or None; got {header}")
    if extract_links and link_columns:
        raise ValueError(f"extract_links must be None with link_columns; got {extract_links!r}")
    if accounting and extract_links:
        raise ValueError(
            "extract_links must be None with accounting=True, which merges cells; "
            f"got {extract_links!r}"
        )
    pattern = re.compile(match)
    root = _parse_source(self, source, encoding, unwrap_comments)
    state, root_id = root._get_location()
    options = TableOptions(
        header=("auto" if clean or accounting else "th") if header is None else header,
        typed=True,
        drop=drop,
        decimal=decimal,
        thousands=thousands,
        na_values=None if na_values is na_by_column else cast(NaValues, na_values),
        raw=raw,
        accounting=accounting,
        clean=clean,
        column_types=column_types,
        errors=errors,
        link_columns=link_columns,
        base_url=base_url,
        keep_default_na=keep_default_na,
        displayed_only=displayed_only,
        skipped_rows=_resolve_skipped_rows(skiprows, state.node_count),
        uses_pandas_rules=True,
    )
    if pattern.pattern == _DEFAULT_MATCH and not attrs:
        frames = pandas_options.read_frames(state, root_id, (), options, frame_options)
    else:
        node_ids = _select_table_node_ids(root, pattern, attrs or {}, options)
        frames = []
        if node_ids:
            frames = pandas_options.read_frames(state, root_id, node_ids, options, frame_options)
    if not frames:
        is_in_comment = _has_commented_match(root, pattern, attrs or {}, options)
        raise _create_no_tables_error(source, pattern, attrs, is_in_comment)
    return frames
