"""What makes a command's process start and end sooner. A library must not do any of this to its caller's process."""

import atexit
import gc
import os


def make_lean() -> None:
    # BLAS is held to one thread anyway, and its idle threads would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and at the end the system takes all memory back.
    gc.set_threshold(200_000, 50, 50)
    atexit.register(gc.freeze)
