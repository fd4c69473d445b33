"""The one error that users are meant to see."""

from os import PathLike


class InputError(ValueError):
    """Bad input, shown as `file:line: cause` with no traceback."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    @property
    def is_transient(self) -> bool:
        """Whether the disk or the network is at fault, and not what the input holds."""
        return bool(getattr(self.__context__, "errno", None))

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause
