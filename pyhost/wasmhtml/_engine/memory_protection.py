"""Changes the protection of memory pages."""

import ctypes
import errno
import mmap
import sys

if sys.platform == "win32":
    _PAGE_READONLY = 2
    _virtual_protect = ctypes.WinDLL("kernel32").VirtualProtect

    def make_read_only(address: int, size: int) -> bool:
        """Protect the page-aligned range, and return whether that succeeded."""
        previous = ctypes.byref(ctypes.c_ulong())
        return bool(
            _virtual_protect(
                ctypes.c_void_p(address), ctypes.c_size_t(size), _PAGE_READONLY, previous
            )
        )

    def can_create_executable_memory() -> bool:
        return True

else:
    _mprotect = ctypes.PyDLL(None, use_errno=True).mprotect

    def make_read_only(address: int, size: int) -> bool:
        """Protect the page-aligned range, and return whether that succeeded."""
        return not _mprotect(ctypes.c_void_p(address), ctypes.c_size_t(size), mmap.PROT_READ)

    def can_create_executable_memory() -> bool:
        """Return whether a writable page may become executable, as compiled code requires."""
        with mmap.mmap(-1, mmap.PAGESIZE, mmap.MAP_PRIVATE) as page:
            address = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(page)))
            failed = _mprotect(address, ctypes.c_size_t(len(page)), mmap.PROT_READ | mmap.PROT_EXEC)
        return not failed or ctypes.get_errno() not in (errno.EACCES, errno.EPERM)
