"""The host's state of one parsed document: its source, its image and its cached values."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import count
from typing import Any, TypeVar

from .._core.errors import LimitError
from .._core.limits import Budgets
from .abi_constants import (
    KIND_MASK,
    MAX_PAGE_ARGUMENT_SIZE,
    NAME_SHIFT,
    NAMESPACE_BITS,
    NODE_WORDS,
    PREFETCH_BLOCK_SIZE,
    ROOT_NODE,
)
from .atomic import is_edit_lock_owned, run_locked
from .instance import Instance
from .instance_pool import MAX_POOLED_MEMORY_SIZE, InstancePool
from .prefetch import EMPTY_CACHE, CacheEntry, PrefetchCache
from .reply import Reply, create_reply_error, create_status_error

Result = TypeVar("Result")
Image = bytes | bytearray | memoryview

NODE_SIZE = NODE_WORDS * 4

_NOT_TRANSCODED = 0xFFFFFFFF
_MIN_NODES_FOR_QUERY_PREFETCH = 200
# Documents that are used alternately would evict each other from a shared instance on every call.
_RELOADS_BEFORE_DEDICATED_INSTANCE = 3
_MIN_SIZE_FOR_DEDICATED_INSTANCE = 1 << 16
# A loop that alternates edits and reads would waste every prefetch.
_MISSES_BEFORE_PREFETCH_AFTER_EDIT = 64

_serial_numbers = count()


class DocumentState:
    """A document that is independent of any instance: each request loads it into one if needed.

    The first edit sets `is_edited` and replaces `image` with a mutable copy. From then on, `image`,
    and `links`, which views it, can be read consistently only under the edit lock.
    """

    __slots__ = (
        "pool budgets source image node_count encoding flags links token idle reload_count cache"
        " names serial_number is_edited moved_nodes inherited_hashes unbudgeted_size queued_edits"
        " assigned_children assigned_parents"
    ).split()

    def __init__(
        self,
        pool: InstancePool,
        budgets: Budgets,
        source: bytes | memoryview,
        image: Image,
        node_count: int,
        encoding: str | None,
        flags: int,
    ) -> None:
        self.pool = pool
        self.budgets = budgets
        self.source = source
        self.image = image
        self.node_count = node_count
        self.encoding = encoding
        self.flags = flags  # The PAGE_* flags that set_inner_html parses with.
        self.links = create_links_view(image, node_count)
        self.token = object()  # Identifies the current version of the document.
        self.idle = pool.idle  # May map `token` to an instance that has the document loaded.
        self.reload_count = 0
        self.names: dict[int, str] = {}  # Tag names by a node's info word; valid across edits.
        is_large = node_count > _MIN_NODES_FOR_QUERY_PREFETCH
        self.cache = PrefetchCache(True) if is_large else EMPTY_CACHE
        self.serial_number = next(_serial_numbers)  # Unlike id(), it is never reused.
        self.is_edited = False
        # The new location of each node that was moved to another document.
        self.moved_nodes: dict[int, NodeLocation] = {}
        # The original hash of each node that was moved here from another document.
        self.inherited_hashes: dict[int, int] = {}
        # The number of bytes that edits have added since `budgets` was computed.
        self.unbudgeted_size = 0
        # The encoded edits that the next read applies, by node ID. None if edits are not queued.
        self.queued_edits: dict[int, bytes] | None = None
        # By parent, the nodes that an assignment to `text` or of markup created and for which no
        # handle exists. The next assignment reuses them. `assigned_parents` is the inverse map.
        self.assigned_children: dict[int, range] = {}
        self.assigned_parents: dict[int, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        image, node_count = run_locked(lambda: (bytes(self.image), self.node_count))
        fields = bytes(self.source), image, node_count, self.encoding, self.flags
        return DocumentState, (self.pool, self.budgets, *fields)

    def resolve_location(self, node_id: int) -> "NodeLocation":
        """Return the current state and ID of a node that edits may have moved."""
        state = self
        while node_id in state.moved_nodes:
            state, node_id = state.moved_nodes[node_id]
        return state, node_id

    def request(
        self, decode: Callable[[Reply], Result], export: str, argument: bytes, *parameters: int
    ) -> Result:
        """Call `export` on this document. `decode` must copy what it needs from the reply.

        An error status is raised after the instance is released. Any other exception discards it.
        """
        token, idle = self.token, self.idle
        # An instance that has `token` loaded is a snapshot, so reading it needs no lock, unless an
        # edit could reuse a node before `decode` has retained it.
        instance = None if self.assigned_children else idle.pop(token, None)
        if instance is None:
            image = self.image
            if self.is_edited and not is_edit_lock_owned():
                request: Callable[..., Result] = self.request
                return run_locked(request, decode, export, argument, *parameters)
            if (instance := idle.pop(token, None)) is None:
                idle, instance = self.load_instance(image)
        reply = instance.request(export, self.budgets, argument, parameters)
        error = None
        if reply.status:
            error = create_status_error(export, reply, argument, parameters)
        else:
            result = decode(reply)
        if instance.size <= MAX_POOLED_MEMORY_SIZE or idle is not self.pool.idle:
            idle[token] = instance
        if error is not None:
            del instance, reply  # The traceback would keep the instance's memory mapped.
            try:
                raise error
            finally:
                del error  # Breaks the reference cycle through the traceback.
        return result

    def load_instance(self, image: Image) -> tuple[dict[object, Instance], Instance]:
        """Load this document into an instance. Return its idle dict, and the instance."""
        size = len(self.source) + len(image)
        self.reload_count += 1
        if size < _MIN_SIZE_FOR_DEDICATED_INSTANCE or (
            self.reload_count < _RELOADS_BEFORE_DEDICATED_INSTANCE
            and size < MAX_POOLED_MEMORY_SIZE // 4
        ):
            idle, instance = self.pool.idle, self.pool.acquire_instance(len(self.source))
        else:
            self.reload_count = 0
            idle, instance = self.pool.create_dedicated_cache(), self.pool.create_instance()
        self.idle = idle
        instance.load_page(self.budgets, self.source, memoryview(image))
        return idle, instance

    def validate_node_ids(self, node_ids: list[int], export: str) -> list[int]:
        """Return `node_ids`, from a reply of `export`, after checking that each is in range."""
        if node_ids and max(node_ids) >= self.node_count:
            detail = f"expected node IDs below {self.node_count}; got {max(node_ids)}"
            raise create_reply_error(export, detail)
        if self.assigned_children:
            self.retain_nodes(node_ids)
        return node_ids

    def retain_nodes(self, node_ids: Iterable[int]) -> None:
        """Prevent the reuse of `node_ids`. Call it before creating handles for them."""
        parents = self.assigned_parents
        for node_id in filter(parents.__contains__, node_ids):
            for assigned_id in self.assigned_children.pop(parents[node_id], ()):
                del parents[assigned_id]

    def record_cache_miss(self) -> PrefetchCache:
        """Count a node value that was not cached, and return the cache to store it in."""
        cache = self.cache
        if cache is EMPTY_CACHE:
            cache = self.cache = PrefetchCache(False)
        cache.miss_count += 1
        return cache

    def create_cache_after_edit(self) -> PrefetchCache:
        """Return the empty cache that replaces the current one when an edit is applied."""
        if self.node_count <= _MIN_NODES_FOR_QUERY_PREFETCH:
            return EMPTY_CACHE
        return PrefetchCache(True, _MISSES_BEFORE_PREFETCH_AFTER_EDIT)

    def get_block_key(self, node_id: int) -> Hashable:
        """Return a key for the nodes that are prefetched with `node_id`, as in c/abi/prefetch.h."""
        info = self.links[node_id * NODE_WORDS]
        name_id = info >> NAME_SHIFT
        if name_id >> NAMESPACE_BITS >= len(self.pool.tags):
            name_id = -1  # All custom tags count as one name.
        return node_id // PREFETCH_BLOCK_SIZE, info & KIND_MASK, name_id

    def get_prefetched_result(
        self, node_id: int, request: "PrefetchRequest[Result]", miss_weight: int = 1
    ) -> Result | None:
        """Return the result of `request` for `node_id`, or `None` if it needs its own call.

        The caller owns the result. A hot path can skip this call unless `cache.is_enabled`. A
        larger `miss_weight` starts prefetching sooner.
        """
        cache = self.cache
        if not cache.is_enabled:
            return None
        entry = cache.entries.get(request) or cache.create_entry(request)
        result: Result | None = entry.results.pop(node_id, None)
        if result is None:
            entry.miss_count += miss_weight
            if entry.miss_count > cache.max_miss_count:
                self._prefetch_block(node_id, request, entry)
                result = entry.results.pop(node_id, None)
        return result

    def _prefetch_block(
        self, node_id: int, request: "PrefetchRequest[Any]", entry: CacheEntry
    ) -> None:
        block_key = self.get_block_key(node_id)
        if block_key in entry.fetched_blocks:  # Fetching a block once keeps the wasted work linear.
            return
        entry.fetched_blocks.add(block_key)
        decode, export, argument, *parameters = request
        # Another node of the block may cause an error that `node_id` alone does not.
        try:
            results = self.request(partial(decode, self), export, argument, node_id, *parameters)
        except LimitError:
            self.cache.is_enabled = False
        except ValueError:
            entry.add_results({})
        else:
            entry.add_results(results)


NodeLocation = tuple[DocumentState, int]
_PrefetchDecoder = Callable[[DocumentState, Reply], dict[int, Result]]
# A function that decodes a reply into results by node ID, the export, its argument, and any
# parameters that follow the node ID. The tuple is also the key of its `CacheEntry`.
PrefetchRequest = (
    tuple[_PrefetchDecoder[Result], str, bytes]
    | tuple[_PrefetchDecoder[Result], str, bytes, int, int]
)


def create_links_view(image: Image, node_count: int, export: str = "wh_parse") -> memoryview:
    """Return the node records of an `image` from `export`, as `NODE_WORDS` words for each node."""
    if not ROOT_NODE < node_count <= len(image) // NODE_SIZE:
        detail = f"expected a node count from 2 to {len(image) // NODE_SIZE}; got {node_count}"
        raise create_reply_error(export, detail)
    return memoryview(image)[: node_count * NODE_SIZE].cast("I")


def create_document_state(
    pool: InstancePool, page: bytes, argument: bytes, flags: int
) -> DocumentState:
    """Parse `page`. `argument` is the context tag of a fragment, or an encoding label."""
    budgets = pool.limits.compute_budgets(len(page))
    if argument and len(argument) > MAX_PAGE_ARGUMENT_SIZE:
        raise ValueError(
            f"context or encoding must be at most {MAX_PAGE_ARGUMENT_SIZE} bytes long;"
            f" got {len(argument)} bytes that start with {argument[:40]!r}"
        )
    instance = pool.acquire_instance(len(page))
    reply = instance.submit("wh_parse", budgets, page, argument, (flags,))
    if reply.status:
        error = create_status_error("wh_parse", reply, argument)
        pool.release_instance(None, instance)
        del instance, reply  # The traceback would keep the instance's memory mapped.
        raise error
    try:
        node_count, encoding_index, source_size, flags = reply.words
        encoding = instance.program.encodings[encoding_index] or None
    except (ValueError, IndexError):
        detail = f"expected 4 words with a known encoding index; got {reply.words[:5]}"
        raise create_reply_error("wh_parse", detail) from None
    if node_count > pool.limits.nodes:
        try:
            pool.limits.check_node_count(node_count, len(page))
        except LimitError:
            del instance, reply  # As above.
            raise
    source = page if source_size == _NOT_TRANSCODED else instance.read_source(source_size)
    if instance.size > MAX_POOLED_MEMORY_SIZE and instance.program.module.max_memory_size is None:
        # A very large document owns its instance and views the image in it, to avoid a copy.
        state = DocumentState(pool, budgets, source, reply.text, node_count, encoding, flags)
        state.idle = {state.token: instance}
    else:
        if source is not page:
            source = bytes(source)
        state = DocumentState(
            pool, budgets, source, reply.text.tobytes(), node_count, encoding, flags
        )
        if instance.size <= MAX_POOLED_MEMORY_SIZE:  # release_instance, inlined
            pool.idle[state.token] = instance
    return state
