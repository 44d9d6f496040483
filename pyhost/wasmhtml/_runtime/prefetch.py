"""The per-document cache of values that were read from the module.

A loop sends the same request for each row, cell or table, and one export call costs more than a
small result. After a few cache misses, a request therefore also returns the results of the similar
nodes (same kind and name) in the same block of `PREFETCH_BLOCK_SIZE` node IDs.
"""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

from .abi_constants import PREFETCH_BLOCK_SIZE

Entry = TypeVar("Entry")

MISSES_BEFORE_PREFETCH = 4
_MAX_CACHE_ENTRIES = 64


class CacheEntry:
    """The prefetched results of one request, by node ID."""

    __slots__ = ("results", "fetched_blocks", "miss_count")

    def __init__(self) -> None:
        self.results: dict[int, Any] = {}
        self.fetched_blocks: set[Hashable] = set()
        self.miss_count = 0

    def add_results(self, results: dict[int, Any]) -> None:
        """Store the results of one block, evicting unread results of earlier blocks."""
        if len(results) < 2:  # No similar nodes: postpone the next prefetch.
            self.miss_count = 0
        if len(self.results) > PREFETCH_BLOCK_SIZE:
            self.results.clear()
        self.results.update(results)


class QueryBlock:
    """The prefetched matches of one `select` or `find` query, for a run of similar scopes."""

    __slots__ = ("start_indexes", "match_ids", "encoded_ids", "texts", "scope_count", "miss_count")

    def __init__(
        self, start_indexes: dict[int, int], match_ids: list[int], encoded_ids: bytes
    ) -> None:
        self.start_indexes = start_indexes  # By the ID of each scope that has not been read.
        self.match_ids = match_ids  # The matches of each scope end in 0.
        self.encoded_ids = encoded_ids  # `match_ids` as bytes, until `texts` has been fetched.
        self.texts: list[str | None] = [None] * len(match_ids)
        self.scope_count = len(start_indexes)
        self.miss_count = 0


class MatchBlock:
    """The prefetched results of `matches` or `closest` for one selector."""

    __slots__ = ("results", "size", "remaining_misses")

    def __init__(self, remaining_misses: int) -> None:
        self.results: tuple[int, Sequence[int]] = 0, ()  # The reply of `wh_match_block`.
        self.size = 0  # The number of node IDs that were requested.
        self.remaining_misses = remaining_misses  # Before the next prefetch.


class PrefetchCache:
    """The texts, attributes, table rows and search results of one document.

    Node values are immutable and stay cached until an edit. Table and search results are mutable
    lists, so each is removed from its `CacheEntry` when it is returned.
    """

    __slots__ = (
        "texts",
        "attribute_values",
        "attribute_maps",
        "text_blocks",
        "miss_count",
        "entries",
        "match_blocks",
        "query_blocks",
        "loop_start_id",
        "subtree_sizes",
        "children_read_count",
        "xpath_entries",
        "is_enabled",
        "max_miss_count",
    )

    def __init__(self, is_enabled: bool, max_miss_count: int = MISSES_BEFORE_PREFETCH) -> None:
        self.texts: dict[int, str] = {}
        self.attribute_values: dict[str, dict[int, str | None]] = {}  # By name, then node ID.
        self.attribute_maps: dict[int, dict[str, str]] = {}
        # By block key: False after the first miss, and True after the prefetch.
        self.text_blocks: dict[Hashable, bool] = {}
        self.miss_count = 0  # For node values; a `CacheEntry` counts its own.
        self.entries: dict[Hashable, CacheEntry] = {}
        self.match_blocks: dict[Hashable, MatchBlock] = {}
        # Separate from `entries`, which a variable that differs in every call would evict.
        self.xpath_entries: dict[Hashable, CacheEntry] = {}
        self.query_blocks: dict[Hashable, QueryBlock] = {}
        # The first match of the latest query with many matches, where a loop would start.
        self.loop_start_id = 0
        self.subtree_sizes: list[int] | None = None  # The reply of `wh_subtree_sizes`.
        self.children_read_count = 0
        # Whether tables and searches are prefetched. Node values always are.
        self.is_enabled = is_enabled
        self.max_miss_count = max_miss_count  # Of a `CacheEntry`, before it prefetches.

    def create_entry(self, request_key: Hashable) -> CacheEntry:
        """Add and return an empty entry for a request such as a table's rows."""
        return _add_entry(self.entries, request_key, CacheEntry())

    def create_xpath_entry(self, request_key: Hashable) -> CacheEntry:
        """Add and return an empty entry for an expression and its variables."""
        return _add_entry(self.xpath_entries, request_key, CacheEntry())

    def add_query_block(self, request_key: Hashable, block: QueryBlock) -> QueryBlock:
        """Store and return the latest block of a `select` or `find` query."""
        return _add_entry(self.query_blocks, request_key, block)

    def create_block(self, request_key: Hashable) -> MatchBlock:
        """Add and return an empty block for a selector and a mode."""
        return _add_entry(self.match_blocks, request_key, MatchBlock(self.max_miss_count))


def _add_entry(entries: dict[Hashable, Entry], request_key: Hashable, entry: Entry) -> Entry:
    """Store and return `entry`, clearing full `entries` first."""
    if len(entries) >= _MAX_CACHE_ENTRIES:
        entries.clear()
    entries[request_key] = entry
    return entry


# Shared by the documents that have cached nothing, to save its allocation. It is never written to.
EMPTY_CACHE = PrefetchCache(is_enabled=False)
