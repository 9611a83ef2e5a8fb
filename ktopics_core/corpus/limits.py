"""How much is read before ktopics refuses."""

from ktopics_core.errors import InputError

MAX_INPUT_BYTES = 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_EXPANSION = 100  # text packs about 3 to 1 and spreadsheets 10 to 1
ANY_EXPANSION_BYTES = 2**28  # up to this size, a file may have been packed as tightly as it likes
MAX_DOCUMENTS = 2_000_000
MAX_CELLS = 100_000_000
MAX_ARCHIVE_DEPTH = 4
MAX_JSON_DEPTH = 20


class TooLargeError(InputError):
    """Past a limit. This ends the whole reading, where one damaged file among many is only left out."""


def check_documents(count: int) -> None:
    if count > MAX_DOCUMENTS:
        raise TooLargeError(
            f"There are more than {MAX_DOCUMENTS:,} documents, which is the limit. Use a sample of them."
        )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise TooLargeError(
            f"A table of {rows:,} rows by {columns:,} columns is past the limit of {MAX_CELLS:,} cells. "
            "Delete the columns and stray cells that you do not need."
        )


class Allowance:
    """The bytes that one input may still unpack to."""

    def __init__(self, input_bytes: int) -> None:
        if input_bytes > MAX_INPUT_BYTES:
            raise TooLargeError(
                f"The input is past the limit of {MAX_INPUT_BYTES >> 30} GB. Compress it or use a sample."
            )
        self.left = min(MAX_UNPACKED_BYTES, max(ANY_EXPANSION_BYTES, MAX_EXPANSION * input_bytes))

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise TooLargeError(
                f"The input unpacks past the limit: {MAX_UNPACKED_BYTES >> 30} GB, or {MAX_EXPANSION} times its "
                f"own size once past {ANY_EXPANSION_BYTES >> 20} MB."
            )
