"""Implements `find` and `find_all`.

The module evaluates string and boolean filters, in the format of c/css/filters.h. The host
evaluates patterns and callables on the values of the candidates that the module returns.
"""

import operator
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import Any, Union

from .._runtime.abi_constants import (
    FILTER_ABSENT,
    FILTER_ATTRIBUTE,
    FILTER_EQUALS,
    FILTER_HOST_TEST,
    FILTER_ONLY_CHILDREN,
    FILTER_PRESENT,
    FILTER_STRING,
    FILTER_TAG,
    FILTER_TEXT,
    FILTER_WORDS,
)
from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, create_reply_error, encode_text, split_strings
from .node_handle import create_elements
from .query_prefetch import query_elements

Filter = Union[str, "re.Pattern[str]", bool, Callable[[str], Any], Collection["Filter"]]
Predicate = Callable[[str], Any]

NO_LIMIT = 0xFFFFFFFF
_TAG, _TEXT, _STRING = map(chr, [FILTER_TAG, FILTER_TEXT, FILTER_STRING])
_ATTRIBUTE, _WORDS = chr(FILTER_ATTRIBUTE), chr(FILTER_WORDS)
_EQUALS, _PRESENT, _ABSENT = map(chr, [FILTER_EQUALS, FILTER_PRESENT, FILTER_ABSENT])
_HOST_TEST = chr(FILTER_HOST_TEST)
_PARAMETER_NAMES = {_TAG: "tag", _TEXT: "text", _STRING: "string", f"{_WORDS}class": "class_"}
# BeautifulSoup splits the values of these attributes into words.
_WORD_LIST_ATTRIBUTES = frozenset(
    "class rel rev headers accept-charset accesskey dropzone archive sandbox".split()
)
_MAX_LIMIT = min(NO_LIMIT, sys.maxsize)  # islice accepts only 31 bits in Pyodide
_FIRST_BATCH_SIZE, _BATCH_GROWTH_FACTOR = 4, 8


def validate_limit(limit: int | None) -> int:
    """Return `limit` as an export parameter."""
    if limit is None:
        return _MAX_LIMIT
    if operator.index(limit) < 0:
        raise ValueError(f"limit must be None or at least 0; got {limit}")
    return min(limit, _MAX_LIMIT)


def _encode_alternatives(subject: str, filter_: Filter, predicates: list[Predicate]) -> str:
    """Encode `filter_` for the module, and append its patterns and callables to `predicates`."""
    if isinstance(filter_, str):
        return "" if "\0" in filter_ else f"{_EQUALS}{filter_}\0"  # No document contains a NUL.
    if isinstance(filter_, bool):
        return f"{_PRESENT if filter_ else _ABSENT}\0"
    if isinstance(filter_, re.Pattern):
        filter_ = filter_.search
    if callable(filter_):
        predicates.append(filter_)
        return f"{_HOST_TEST}\0"
    if isinstance(filter_, Collection) and not isinstance(filter_, Mapping | bytes | bytearray):
        return "".join([_encode_alternatives(subject, item, predicates) for item in filter_])
    raise TypeError(
        f"the filter for {_PARAMETER_NAMES.get(subject, subject[1:])} must be a str, a pattern,"
        f" a bool, a callable or a list of those; got {filter_!r}"
    )


def _combine_predicates(predicates: list[Predicate]) -> Predicate:
    if len(predicates) == 1:
        return predicates[0]
    return lambda value: any(predicate(value) for predicate in predicates)


def _create_word_predicate(predicate: Predicate) -> Predicate:
    """Apply `predicate` to the whole value, to each of its words, and to the joined words."""
    split_words = re.compile(r"[^ \t\n\f\r]+").findall

    def test_words(value: str) -> bool:
        if predicate(value):
            return True
        words = split_words(value)
        candidates = [*words, " ".join(words)] if len(words) != 1 else words
        return any(predicate(candidate) for candidate in candidates if candidate != value)

    return test_words


def _accepts_missing_string(filter_: Filter) -> bool:
    """BeautifulSoup passes `None` to a callable for an element that has no `string`."""
    try:
        return callable(filter_) and bool(filter_(None))  # type: ignore[arg-type]
    except (TypeError, AttributeError):  # It expects a str.
        return False


def create_string_predicate(filter_: Filter) -> Predicate:
    """Return a predicate that evaluates all of the `string` filter on the host."""
    predicates: list[Predicate] = []
    alternatives = set(_encode_alternatives(_STRING, filter_, predicates).split("\0"))
    if _PRESENT in alternatives:
        return bool
    values = {item[1:] for item in alternatives if item.startswith(_EQUALS)}
    return _combine_predicates([values.__contains__, *predicates] if values else predicates)


def _encode_attribute_subject(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"each key of attrs must be a str; got {name!r}")
    subject = _WORDS if name.lower() in _WORD_LIST_ATTRIBUTES else _ATTRIBUTE
    return subject + name.replace("\0", " ")  # No attribute name contains either character.


@lru_cache(maxsize=256)
def _encode_tag_filter(tag: str) -> bytes:
    return encode_text(f"{_TAG}\0{_encode_alternatives(_TAG, tag, [])}")


def _list_attribute_filters(attrs: Mapping[str, Filter]) -> list[tuple[str, Filter]]:
    if not isinstance(attrs, Mapping):
        raise TypeError(f"attrs must be a mapping of attribute names to filters; got {attrs!r}")
    return [(_encode_attribute_subject(name), item) for name, item in attrs.items()]


def compile_filters(
    tag: Filter | None,
    attrs_or_class: Mapping[str, Filter] | Filter | None,
    attrs: Mapping[str, Filter] | None,
    class_: Filter | None,
    text: Filter | None,
    string: Filter | None,
    recursive: bool,
    attributes: Mapping[str, Filter],
) -> tuple[bytes, list[Predicate]]:
    """Return the encoded filters, and a predicate for each value that the host must evaluate."""
    has_only_tag = attrs_or_class is attrs is class_ is text is string is None and not attributes
    if has_only_tag and recursive and type(tag) is str:  # The common case.
        return _encode_tag_filter(tag), []
    filters: list[tuple[str, Filter]] = [(_TAG, True if tag is None else tag)]
    if isinstance(attrs_or_class, Mapping):
        filters += _list_attribute_filters(attrs_or_class)
    elif attrs_or_class is not None:
        filters.append((f"{_WORDS}class", attrs_or_class))
    if class_ is not None:
        filters.append((f"{_WORDS}class", class_))
    if attrs is not None:
        filters += _list_attribute_filters(attrs)
    if attributes:
        filters += _list_attribute_filters(attributes)
    if text is not None:
        filters.append((_TEXT, text))
    if string:  # BeautifulSoup ignores a false filter.
        filters.append((_STRING, [string, False] if _accepts_missing_string(string) else string))
    encoded_filters, host_predicates = "" if recursive else f"{FILTER_ONLY_CHILDREN:c}\0", []
    for subject, filter_ in filters:
        predicates: list[Predicate] = []
        encoded_filters += f"{subject}\0{_encode_alternatives(subject, filter_, predicates)}"
        if predicates:
            predicate = _combine_predicates(predicates)
            has_words = subject[0] == _WORDS
            host_predicates.append(_create_word_predicate(predicate) if has_words else predicate)
    return encode_text(encoded_filters), host_predicates


def _decode_candidates(
    state: DocumentState, predicate_count: int, reply: Reply
) -> tuple[list[int], list[str | None]]:
    """Return node IDs, and `predicate_count` values for each: `None` if the filter has matched."""
    words = reply.words
    values: list[str | None] = [*split_strings(reply.text, "wh_find")]
    candidate_count, remainder = divmod(len(values), predicate_count)
    if remainder or candidate_count > len(words):
        expected = f"{predicate_count} strings for each of at most {len(words)} candidates"
        raise create_reply_error("wh_find", f"expected {expected}; got {len(values)}")
    matched_indexes = words[candidate_count:]
    if (max_index := max(matched_indexes, default=-1)) >= len(values):
        detail = f"expected value indexes below {len(values)}; got {max_index}"
        raise create_reply_error("wh_find", detail)
    for index in matched_indexes:
        values[index] = None
    return state.validate_node_ids(words[:candidate_count], "wh_find"), values


def _iterate_matches(
    state: DocumentState, node_id: int, filters: bytes, predicates: list[Predicate], batch_end: int
) -> Iterator[int]:
    """Request candidates in batches of growing size, so that the caller can stop early."""
    predicate_count, batch_start = len(predicates), 0
    decode = partial(_decode_candidates, state, predicate_count)
    while batch_start < state.node_count:
        candidate_ids, values = state.request(
            decode, "wh_find", filters, node_id, batch_start, batch_end
        )
        for index, candidate_id in zip(range(0, len(values), predicate_count), candidate_ids):
            for predicate in predicates:
                value = values[index]
                if value is not None and not predicate(value):
                    break
                index += 1
            else:
                yield candidate_id
        if len(candidate_ids) < batch_end - batch_start:
            return
        batch_start, batch_end = batch_end, min(batch_end * _BATCH_GROWTH_FACTOR, NO_LIMIT)


def find_elements(
    state: DocumentState, node_id: int, filters: bytes, predicates: list[Predicate], limit: int
) -> list[Any]:
    """Return the first `limit` descendants of `node_id` that match the compiled filters."""
    if not predicates:
        return query_elements(state, node_id, (limit, filters), filters, True, limit)
    matches = _iterate_matches(state, node_id, filters, predicates, max(limit, _FIRST_BATCH_SIZE))
    return create_elements(state, list(islice(matches, limit)))
