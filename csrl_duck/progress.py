"""How the pipeline says what it is doing. The base class says nothing."""


class Progress:
    def step(self, name: str, total: int | None = None) -> None:
        """A step begins, with `total` items to get through if that is known."""

    def advance(self, count: int) -> None:
        """`count` more items of the current step are done."""

    def info(self, message: str) -> None:
        """A fact worth telling, such as an inferred setting."""

    def warn(self, message: str) -> None:
        """Something that the user should look into."""
