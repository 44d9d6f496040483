"""The type of the `sandbox` parameter.

`Sandbox` imports every entry point to offer it as a method. The entry points therefore depend on
this base class, which keeps the imports acyclic.
"""

from .._core.limits import Limits
from .._runtime.instance_pool import InstancePool, default_pool


class BaseSandbox:
    """The owner of an instance pool. `Sandbox` is the only subclass."""

    _pool: InstancePool

    @property
    def limits(self) -> Limits:
        """The budgets that apply to each page.

        Returns:
            The `Limits` passed to the constructor.
        """
        return self._pool.limits

    @property
    def isolate(self) -> bool:
        """Whether all module state is restored before each page.

        Returns:
            The `isolate` value passed to the constructor.
        """
        return self._pool.isolate


def get_pool(sandbox: BaseSandbox | None) -> InstancePool:
    """Return the instance pool of `sandbox`, or the default pool if `sandbox` is `None`."""
    if sandbox is None:
        return default_pool
    if not isinstance(sandbox, BaseSandbox):
        raise TypeError(f"sandbox must be a Sandbox or None; got {type(sandbox).__name__}")
    return sandbox._pool
