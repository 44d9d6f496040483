"""A pool of instances. Each idle instance is a cache of the page that it last loaded.

Acquiring an instance removes it from `idle`, and only a successful call releases it. There is
therefore no lock that a fork could leave locked, and a trap or an interrupt discards the instance.
"""

import weakref
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from .._core.encoding_labels import select_host_codec, to_whatwg_label
from .._core.limits import MIB, Limits
from .._engine.interface import reclaim_callbacks
from .instance import Instance, Program, get_shared_program
from .reply import Reply, create_reply_error, create_status_error

Result = TypeVar("Result")

# WebAssembly memory never shrinks, so a larger instance is not reused for other pages.
MAX_POOLED_MEMORY_SIZE = 96 * MIB
# A larger instance is replaced periodically, in case the page that enlarged it was an outlier.
_MAX_PERMANENT_MEMORY_SIZE = 16 * MIB
_RENEWAL_INTERVAL = 256  # acquisitions
_MIN_CLASS_SIZE = 4096
_STREAM_PAGE_SIZE = 1 << 16  # a stream needs about as much memory as a page of this size
# An instance with more memory per byte of its size class is replaced when zeroing the excess has
# cost as much as the page faults of a new instance.
_MEMORY_PER_BYTE = 16
_FAULT_TO_FILL_RATIO = 16
_MAX_DEDICATED_CACHE_COUNT = 64

# Not a WeakSet, which cannot be iterated while another thread adds to it.
_pools: "dict[int, weakref.ref[InstancePool]]" = {}


def _discard_idle_instances() -> None:
    for pool_reference in _pools.copy().values():
        if pool := pool_reference():
            pool.idle.clear()
            for cache_reference in pool._dedicated_caches.copy():
                if cache := cache_reference():
                    cache.clear()


reclaim_callbacks.append(_discard_idle_instances)


def _assign_size_class(instance: Instance, size_class: int) -> Instance:
    instance.size_class = size_class
    heap_size = _MIN_CLASS_SIZE * _MEMORY_PER_BYTE << size_class
    instance.expected_size = instance.initial_size + heap_size
    return instance


class DedicatedInstanceCache(dict[object, Instance]):
    """Holds an instance that is reserved for one page, for the lifetime of that page."""


class InstancePool:
    """The instances of one `Sandbox`. With `isolate`, each is fully reset before every page."""

    def __init__(self, limits: Limits, isolate: bool, program: Program | None = None) -> None:
        self.limits = limits
        self.isolate = isolate
        self.idle: dict[object, Instance] = {}  # by the token of the loaded page
        self._dedicated_caches: deque[weakref.ref[DedicatedInstanceCache]] = deque()
        self._custom_program = self._latest_program = program
        self._acquisition_count = 0
        self.table_name = -1  # `html_names["table"]` once a program is in use: a cheaper lookup
        key, unregister = id(self), _pools.pop
        _pools[key] = weakref.ref(self, lambda _: unregister(key, None))

    def __reduce__(self) -> tuple[Callable[..., "InstancePool"], tuple[Limits, bool]]:
        return _restore_pool, (self.limits, self.isolate)

    # Not cached_property, whose lock a forked child could inherit in the locked state.
    @property
    def tags(self) -> list[str]:
        return (self._latest_program or self._resolve_program()).tags

    @property
    def html_names(self) -> dict[str, int]:
        return (self._latest_program or self._resolve_program()).html_names

    def _resolve_program(self) -> Program:
        self._latest_program = program = self._custom_program or get_shared_program()
        self.table_name = program.html_names.get("table", -1)
        return program

    def acquire_instance(self, page_size: int = _STREAM_PAGE_SIZE) -> Instance:
        """Return an instance for a page of about `page_size` bytes that no instance has loaded.

        Isolation zeroes all of an instance's memory before each page, and memory never shrinks.
        Each instance therefore serves one size class: a power of two of the page size.
        """
        self._acquisition_count = count = self._acquisition_count + 1
        if not count % _RENEWAL_INTERVAL:
            self._discard_large_instances()
        size_class = (page_size // _MIN_CLASS_SIZE).bit_length()
        try:
            token, instance = self.idle.popitem()
        except KeyError:
            pass
        else:
            if not self.isolate:
                return instance
            if instance.size_class == size_class and instance.size <= instance.expected_size:
                return instance
            self.idle[token] = instance
            del instance
            if reused_instance := self._search_size_class(size_class):
                return reused_instance
        return _assign_size_class(self.create_instance(), size_class)

    def _search_size_class(self, size_class: int) -> Instance | None:
        """Acquire an idle instance of `size_class`, unless it is time to replace it."""
        for token, candidate in reversed(self.idle.copy().items()):
            # Under `ulimit -v`, too few instances fit to have one for each class.
            is_suitable = candidate.size_class == size_class or candidate.program.is_capped
            if is_suitable and (instance := self.idle.pop(token, None)):
                _assign_size_class(instance, size_class)
                instance.excess_size += max(instance.size - instance.expected_size, 0)
                is_due = instance.excess_size > _FAULT_TO_FILL_RATIO * instance.size
                return None if is_due else instance
        return None

    def _discard_large_instances(self) -> None:
        for token, instance in self.idle.copy().items():
            if instance.size > _MAX_PERMANENT_MEMORY_SIZE:
                self.idle.pop(token, None)

    def create_instance(self) -> Instance:
        """Return a new instance."""
        return Instance(self._resolve_program(), self.isolate)

    def create_dedicated_cache(self) -> DedicatedInstanceCache:
        """Return a cache for a large page that is reloaded often, evicting the oldest cache."""
        caches, cache = self._dedicated_caches, DedicatedInstanceCache()
        caches.append(weakref.ref(cache))
        if len(caches) > _MAX_DEDICATED_CACHE_COUNT and (oldest_cache := caches.popleft()()):
            oldest_cache.clear()
        return cache

    def release_instance(self, token: object, instance: Instance) -> None:
        """Make `instance` idle. `token` identifies its loaded page, or is None."""
        if instance.size <= MAX_POOLED_MEMORY_SIZE:
            self.idle[instance if token is None else token] = instance

    def submit(
        self,
        read_reply: Callable[[Reply], Result],
        export: str,
        page: bytes,
        argument: bytes = b"",
        *parameters: int,
    ) -> Result:
        """Call an `export` that leaves no document. `read_reply` must copy what it returns."""
        size = len(page)
        budgets = self.limits.compute_budgets(size)
        # Detection builds no tree, so it needs the memory of a much smaller page.
        instance = self.acquire_instance(size // 4 if export == "wh_detect" else size)
        reply = instance.submit(export, budgets, page, argument, parameters)
        if reply.status:
            error = create_status_error(export, reply, argument, parameters)
            self.release_instance(None, instance)
            del instance, reply  # the traceback would keep the instance's memory mapped
            raise error
        result = read_reply(reply)
        if instance.size <= MAX_POOLED_MEMORY_SIZE:  # release_instance, inlined
            self.idle[instance] = instance
        return result

    def validate_encoding(self, encoding: str) -> None:
        """Raise `LookupError` unless `encoding` is a WHATWG label or a Python text codec."""
        if select_host_codec(encoding) is None:
            self.resolve_encoding_label(encoding)

    def resolve_encoding_label(self, label: str) -> str:
        """Return the WHATWG encoding name for `label`, a WHATWG label or a Python codec name.

        Raises `LookupError` if `label` is unknown, and `TypeError` if it is not a `str`.
        """

        def read_name(reply: Reply) -> str:
            names = (self._latest_program or self._resolve_program()).encodings
            if len(reply.words) != 4 or reply.words[1] >= len(names):
                detail = f"expected 4 words with an encoding below {len(names)}"
                raise create_reply_error("wh_parse", f"{detail}; got {reply.words[:5]}")
            return names[reply.words[1]]

        return self.submit(read_name, "wh_parse", b"", to_whatwg_label(label), 0)


default_pool = InstancePool(Limits(), isolate=True)


def _restore_pool(limits: Limits, isolate: bool) -> InstancePool:
    # Unpickled pages may belong to different tenants, so only default settings share a pool.
    return (
        default_pool if limits == default_pool.limits and isolate else InstancePool(limits, isolate)
    )
