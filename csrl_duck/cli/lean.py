"""What makes a command's process start and end sooner. A library must not do any of this to its caller's process."""

import atexit
import gc
import os
import platform
import sys
from importlib.abc import MetaPathFinder


class _WithoutScikitLearn(MetaPathFinder):
    """LightGBM loads scikit-learn if it can, for estimators that csrl does not use. That takes most of a second."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "sklearn" and "lightgbm" in sys.modules and not hasattr(sys.modules["lightgbm"], "train"):
            raise ModuleNotFoundError(name)


def make_lean() -> None:
    if platform.machine() != "aarch64":  # There scikit-learn may fail to load after LightGBM: its issue 6509.
        sys.meta_path.insert(0, _WithoutScikitLearn())
    # BLAS is held to one thread anyway, and its idle threads would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and at the end the system takes all memory back.
    gc.set_threshold(200_000, 50, 50)
    atexit.register(gc.freeze)
