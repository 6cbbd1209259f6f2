"""The errors that users are meant to read."""


class SlamvisionError(Exception):
    """A fault that one line explains. Commands print it with no traceback."""


class InputError(SlamvisionError):
    """A file, camera or stream that cannot be used."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(source, cause)
        self.source = str(source)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
