"""Loading a model frees several times what it keeps, and glibc holds on to that until asked."""

import ctypes
import sys


def give_back() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
