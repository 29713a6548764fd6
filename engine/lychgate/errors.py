"""Base exceptions for errors that `cli.main` and the app show to users without a traceback."""


class LychgateError(Exception):
    """Invalid file or scenario. The message is printed verbatim, and the exit status is 1."""


class UsageError(LychgateError):
    """Invalid command-line arguments. The exit status is 2."""


def format_internal_error(error: BaseException) -> str:
    """Return the message that replaces the traceback of an unexpected exception."""
    return (
        f"Lychgate hit a fault of its own ({type(error).__name__}: {error}). Your saves are as "
        "they were at the last prompt. Set LYCHGATE_DEBUG=1 to see where it happened."
    )
