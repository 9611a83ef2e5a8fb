"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input or options. The message names the cause and what to do about it."""
