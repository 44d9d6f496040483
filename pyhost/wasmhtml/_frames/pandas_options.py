"""Applies the options of `read_html` that operate on a table's frame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from .._runtime.abi_constants import (
    COLUMNS_EMPTY_IS_MISSING,
    COLUMNS_TYPED,
    COLUMNS_WITH_LINKS,
)
from .._runtime.document_state import DocumentState
from .._runtime.reply import create_reply_error
from .._tables.columns import (
    ColumnBuffers,
    TableLayout,
    read_columns,
    validate_conversions,
)
from .._tables.options import NaValues, TableOptions
from .pandas_backends import BACKENDS
from .pandas_builder import (
    BLOCK_COSTS,
    EXTENSION_ARRAY_COSTS,
    FrameBuilder,
    create_object_index,
)
from .pandas_internals import numpy, pandas

_OPTION_COSTS = EXTENSION_ARRAY_COSTS._replace(table=32768)  # each option copies parts of a frame
_PARSE_DATES_TYPES = bool, list, tuple, Mapping, type(None)
_LINK_SECTIONS = (None, "header", "footer", "body", "all")


@dataclass(slots=True)
class FrameOptions:
    index_col: Any
    parse_dates: Any
    converters: Mapping[Any, Callable[[Any], object]]
    na_values: Mapping[Any, NaValues]  # by column
    extract_links: str | None
    dtype_backend: str | None

    def __post_init__(self) -> None:
        if self.index_col is False:
            self.index_col = None
        if self.extract_links not in _LINK_SECTIONS:
            raise ValueError(
                f"extract_links must be one of {_LINK_SECTIONS}; got {self.extract_links!r}"
            )
        if self.dtype_backend not in BACKENDS:
            raise ValueError(
                f"dtype_backend must be one of {tuple(BACKENDS)}; got {self.dtype_backend!r}"
            )
        if not isinstance(self.converters, Mapping):
            raise TypeError(
                "converters must be a mapping from column names or indexes to functions; "
                f"got {self.converters!r}"
            )
        if not isinstance(self.parse_dates, _PARSE_DATES_TYPES):
            raise TypeError(
                "parse_dates must be a bool, a list of columns or a mapping to such lists; "
                f"got {self.parse_dates!r}"
            )


def _find_column(labels: list[Any], key: Any) -> int | None:
    if key in labels:
        return labels.index(key)
    is_position = isinstance(key, Integral) and -len(labels) <= int(key) < len(labels)
    return int(key) % len(labels) if is_position else None


def _build_frame(buffers: ColumnBuffers, backend: str | None = None) -> Any:
    return next(iter(FrameBuilder(buffers, numpy.nan, BACKENDS[backend])))


class _FrameTransformer:
    """Applies `FrameOptions` to one frame."""

    def __init__(
        self,
        state: DocumentState,
        scope_id: int,
        layout: TableLayout,
        frame: Any,
        options: TableOptions,
        missing_texts: list[str],
    ) -> None:
        self.frame = frame
        self._state = state
        self._scope_id = scope_id
        self._layout = layout
        self._options = options
        self._labels = list(frame.columns)
        generated_name_columns = set(layout.generated_name_columns)
        self._has_generated_name = [i in generated_name_columns for i in range(len(self._labels))]
        self._text_frame: Any = None
        self._index_names: list[str | None] = []
        self._missing_texts = missing_texts
        self._column_missing_texts: dict[int, list[str]] = {}
        self._converted_positions: set[int] = set()

    def _get_position(self, option: str, key: Any) -> int:
        position = _find_column(self._labels, key)
        if position is None:
            raise ValueError(
                f"{option} must name a column of every table; got {key!r}, "
                f"but a table has the columns {self._labels[:20]}"
            )
        return position

    def _read_buffers(self, options: TableOptions, excluded_flags: int = 0) -> ColumnBuffers:
        node_id = self._layout.node_id
        buffers = read_columns(
            self._state, self._scope_id, [node_id], options, BLOCK_COSTS, 0, excluded_flags
        )
        shapes, expected = [layout[:3] for layout in buffers.layouts], [self._layout[:3]]
        if shapes != expected:
            detail = f"expected the node ID and shape {expected}; got {shapes[:10]}"
            raise create_reply_error("wh_columns", detail)
        return buffers

    def _read_text_frame(self) -> Any:
        """Return the frame with every value as text."""
        if self._text_frame is None:
            options = replace(self._options, na_values=None, column_types=None)
            buffers = self._read_buffers(options, COLUMNS_TYPED | COLUMNS_EMPTY_IS_MISSING)
            self._text_frame = _build_frame(buffers)
        return self._text_frame

    def _read_text_column(self, position: int) -> Any:
        return self._read_text_frame().iloc[:, position]

    def _mask_missing(self, position: int, values: Any) -> Any:
        missing = self._column_missing_texts.get(position) or self._missing_texts
        missing = [*missing, ""] if self._options.keep_default_na else missing
        is_missing = [isinstance(value, str) and value in missing for value in values]
        return values.mask(is_missing) if any(is_missing) else values

    def remove_index_name_row(self, index_col: list[Any], backend: str | None) -> None:
        """Take the index's names from a row after an explicit multi-row header that has only them.

        `DataFrame.to_html` writes such a row.
        """
        header, layout = self._options.header, self._layout
        if layout.name_part_count < 2 or isinstance(header, str) or self._options.skipped_rows:
            return
        positions = [self._get_position("index_col", key) for key in index_col]
        others = [i for i in range(layout.column_count) if i not in positions]
        if not (layout.row_count and others and self.frame.iloc[0, others].isna().all()):
            return
        self._index_names = [text or None for text in self._read_text_frame().iloc[0, positions]]
        self._options = replace(self._options, skipped_rows=[numpy.max(header) + 1])
        buffers = read_columns(
            self._state, self._scope_id, [layout.node_id], self._options, _OPTION_COSTS
        )
        if [new[:3] for new in buffers.layouts] == [
            (layout.node_id, layout.row_count - 1, layout.column_count)
        ]:
            self.frame, self._layout = _build_frame(buffers, backend), buffers.layouts[0]
            self._text_frame = None
        else:  # the skipped row was not the first record
            self._options, self._index_names = replace(self._options, skipped_rows=()), []

    def apply_na_values(
        self, na_values_by_column: Mapping[Any, NaValues], backend: str | None
    ) -> None:
        for key, na_values in na_values_by_column.items():
            if (position := _find_column(self._labels, key)) is not None:
                buffers = self._read_buffers(replace(self._options, na_values=na_values))
                self._column_missing_texts[position] = buffers.missing_texts
                frame = _build_frame(buffers, backend)
                self.frame.isetitem(position, frame.iloc[:, position].array)

    def add_links(self, links: Any, is_padding: Any, section: str) -> None:
        """Replace the cells of `section` with (text, link) pairs."""
        part_count, end = self._layout.name_part_count, self._layout.row_count
        links = numpy.where(links == links, links, None)
        footer_start = end - self._layout.footer_row_count
        start = footer_start if section == "footer" else 0
        stop = {"header": 0, "body": footer_start}.get(section, end)
        if start < stop:
            texts = self._read_text_frame().to_numpy()
            values = numpy.where(self.frame.isna().to_numpy(), numpy.nan, texts)
            pairs = zip(texts[start:stop].flat, links[part_count + start : part_count + stop].flat)
            values[start:stop].flat = numpy.fromiter(pairs, object)
            values[is_padding[part_count:]] = numpy.nan if self._options.keep_default_na else ""
            self.frame = pandas.DataFrame(values, columns=self.frame.columns, dtype=object)
            self._converted_positions.update(range(self._layout.column_count))
        if part_count and section in ("header", "all"):
            names = [[label] if part_count == 1 else label for label in self._labels]
            labels = [tuple(zip(name, links[:part_count, i])) for i, name in enumerate(names)]
            self.frame.columns = create_object_index(
                [label[0] if part_count == 1 else label for label in labels]
            )

    def apply_converters(self, converters: Mapping[Any, Callable[[Any], object]]) -> None:
        for key, converter in converters.items():
            if (position := _find_column(self._labels, key)) is not None:
                has_links = position in self._converted_positions
                inputs = (
                    self.frame.iloc[:, position] if has_links else self._read_text_column(position)
                )
                values = pandas.Series([converter(text) for text in inputs], dtype=object)
                self.frame.isetitem(position, self._mask_missing(position, values).infer_objects())
                self._converted_positions.add(position)

    def _parse_date_columns(self, positions: Sequence[int]) -> Any:
        """Parse the joined text of the columns at `positions` as dates.

        On failure, return the joined text, or None if there is only one column.
        """
        first, *others = (
            self.frame.iloc[:, i] if i in self._converted_positions else self._read_text_column(i)
            for i in positions
        )
        texts = self._mask_missing(positions[0], first)
        for other in others:
            texts = texts.astype(str).str.cat(other.astype(str), sep=" ").where(texts.notna())
        try:
            return pandas.to_datetime(texts)
        except (ValueError, TypeError, OverflowError):
            return texts if others else None

    def parse_dates(self, date_columns: Any, index_col: list[Any]) -> None:
        """Parse date columns. A combined column is inserted first, and its parts are removed."""
        items = index_col if date_columns is True else date_columns
        named_items = (
            items.items() if isinstance(items, Mapping) else [(None, item) for item in items]
        )
        combined, combined_positions = [], set()
        for name, item in named_items:
            is_group = name is not None or isinstance(item, list)
            positions = [
                self._get_position("parse_dates", key) for key in (item if is_group else [item])
            ]
            dates = self._parse_date_columns(positions)
            if is_group:
                name = name or "_".join(str(self._labels[i]) for i in positions)
                combined.append(
                    (name, self._read_text_column(positions[0]) if dates is None else dates)
                )
                combined_positions.update(positions)
            elif dates is not None:
                self.frame.isetitem(positions[0], dates)
        if combined:
            self._select_columns(
                [i for i in range(len(self._labels)) if i not in combined_positions]
            )
            for name, dates in reversed(combined):
                self.frame.insert(0, name, dates)
                self._labels.insert(0, name)
                self._has_generated_name.insert(0, False)

    def _select_columns(self, positions: list[int]) -> None:
        self.frame = self.frame.take(positions, axis=1)
        self._labels = [self._labels[i] for i in positions]
        self._has_generated_name = [self._has_generated_name[i] for i in positions]

    def set_index(self, index_col: list[Any]) -> None:
        positions = [self._get_position("index_col", key) for key in index_col]
        arrays = [self.frame.iloc[:, i] for i in positions]
        labels = [self.frame.columns[i] for i in positions]
        has_levels = isinstance(self.frame.columns, pandas.MultiIndex)
        generated_flags = [self._has_generated_name[i] for i in positions]
        names = [
            None if has_levels or is_generated else label
            for label, is_generated in zip(labels, generated_flags)
        ]
        self._select_columns([i for i in range(len(self._labels)) if i not in positions])
        if has_levels:  # as in pandas, the first index column's header cells name the levels
            parts = [*labels[0][:-1], None] if generated_flags[0] else labels[0]
            self.frame.columns = self.frame.columns.set_names([part or None for part in parts])
            names[1:] = [
                label if all(label) and not is_generated else None
                for label, is_generated in zip(labels[1:], generated_flags[1:])
            ]
        names = self._index_names or names
        if len(arrays) > 1:
            self.frame.index = pandas.MultiIndex.from_arrays(arrays, names=names)
        else:
            self.frame.index = pandas.Index(arrays[0], tupleize_cols=False).set_names([names[0]])


def _apply_options(table: _FrameTransformer, links: Any, frame_options: FrameOptions) -> Any:
    index_col = frame_options.index_col
    if not isinstance(index_col, list | tuple | range):
        index_col = [] if index_col is None else [index_col]
    if index_col and not frame_options.extract_links:
        table.remove_index_name_row(list(index_col), frame_options.dtype_backend)
    attrs = table.frame.attrs
    table.apply_na_values(frame_options.na_values, frame_options.dtype_backend)
    if frame_options.extract_links:
        table.add_links(links[0], links[1], frame_options.extract_links)
    table.apply_converters(frame_options.converters)
    if frame_options.parse_dates:
        table.parse_dates(frame_options.parse_dates, list(index_col))
    if index_col:
        table.set_index(list(index_col))
    table.frame.attrs = attrs
    return table.frame


def read_frames(
    state: DocumentState,
    node_id: int,
    table_node_ids: Sequence[int],
    options: TableOptions,
    frame_options: FrameOptions,
) -> list[Any]:
    """Return the frames of `table_node_ids`, or if that is empty, of the tables in `node_id`."""
    format_flags = COLUMNS_WITH_LINKS if frame_options.extract_links else 0
    is_plain = frame_options.index_col is None and not (
        frame_options.parse_dates
        or frame_options.converters
        or frame_options.na_values
        or frame_options.extract_links
    )
    costs = EXTENSION_ARRAY_COSTS if frame_options.dtype_backend else BLOCK_COSTS
    costs = costs if is_plain else _OPTION_COSTS
    buffers = read_columns(state, node_id, table_node_ids, options, costs, format_flags)
    validate_conversions(buffers, options)
    builder = FrameBuilder(buffers, numpy.nan, BACKENDS[frame_options.dtype_backend])
    if is_plain:
        return list(builder)
    frames = []
    for layout, frame in zip(buffers.layouts, builder):
        links = builder.read_links(layout) if frame_options.extract_links else None
        frames.append(
            _apply_options(
                _FrameTransformer(state, node_id, layout, frame, options, buffers.missing_texts),
                links,
                frame_options,
            )
        )
    return frames
