class TransferError(Exception):
    """A file cannot be used. The message is for its owner and names the cause."""


class NeedsAnswer(TransferError):
    """A file can be read, but not without a choice that only its owner can make."""

    def __init__(self, message: str, *, option: str) -> None:
        super().__init__(message)
        self.option = option


class BadValue(Exception):
    """One row cannot become a review. The message is the reason."""
