"""Calls into the C library that Python does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)


def look_up(*functions: str) -> None:
    """Find them now, so that no forked process has to."""
    for function in functions:
        getattr(_libc, function)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Raises OSError when the result is -1. Bytes are passed as a pointer to them."""
    # Variadic functions read whole registers, so a narrower int could leave junk in the upper half.
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc, function)(*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def address(data: bytes) -> int:
    """The memory address of `data`, valid while `data` is alive."""
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0
