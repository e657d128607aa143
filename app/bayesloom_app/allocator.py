"""Letting each thread reuse the memory that the others have freed."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Left alone, glibc gives every worker a heap of its own, and each keeps up to 64 MB that was freed."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
