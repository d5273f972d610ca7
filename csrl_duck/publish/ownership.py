"""A target belongs to the warehouse whose run it shows, so that no project replaces another's results."""

import os

from csrl_duck.errors import CsrlError

# Not a key of the config, where it would stay on and be copied to the next project.
TAKE_OVER = "CSRL_TAKE_OVER"


def refuse_unless_taking_over(target: str, publisher: str = "another warehouse", setting: str = "path") -> None:
    if os.environ.get(TAKE_OVER) != "1":
        raise CsrlError(
            f"{target} holds results from {publisher}. If they are another project's, choose another {setting}. "
            "If this project was moved, or its warehouse was rebuilt or restored, replace them by running once: "
            f"{TAKE_OVER}=1 csrl publish"
        )
