"""Plain text, Markdown, HTML, Word and PDF files, whole or split into lines or paragraphs."""

import io
import re
import threading
from itertools import islice

from ktopics_core.corpus.files import File
from ktopics_core.corpus.limits import MAX_DOCUMENTS, check_documents
from ktopics_core.errors import InputError

SPLITS = ("line", "paragraph", "file")
_PIECE = {"line": re.compile(r"\S.*"), "paragraph": re.compile(r"\S.*+(?:\n[^\S\n]*+\S.*+)*+")}
_PDFIUM_LOCK = threading.Lock()  # the library is not safe across threads, and each visitor has one


def document_text(file: File) -> str:
    if file.kind == "PDF":
        return _pdf_text(file.data)
    text = _word_text(file.data) if file.kind == "Word" else file.open_text().read()
    if not text.strip():
        raise InputError("it is empty.")
    return text


def guess_split(file: File, text: str) -> str:
    """What one document is, in a file that comes alone."""
    if file.kind == "PDF" or file.path.suffix.lower() in (".html", ".htm"):
        return "file"
    if file.kind == "Word" or file.path.suffix.lower() in (".md", ".markdown"):
        return "paragraph"
    lines, paragraphs = (split_text(text[:200_000], split) for split in ("line", "paragraph"))
    wrapped = sum(50 < len(line) <= 100 and line[-1].isalpha() for line in lines) > len(lines) / 2
    most_lines = 30 if wrapped else 4
    return "paragraph" if len(paragraphs) > 1 and 1 < len(lines) / len(paragraphs) <= most_lines else "line"


def split_text(text: str, split: str) -> list[str]:
    if split == "file":
        return [text]
    pieces = [piece[0].rstrip() for piece in islice(_PIECE[split].finditer(text), MAX_DOCUMENTS + 1)]
    check_documents(len(pieces))
    return pieces


def _word_text(data: bytes) -> str:
    import docx

    # Every paragraph, so that tables and text boxes are read as well.
    return "\n\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).element.xpath("//w:p"))


def _pdf_text(data: bytes) -> str:
    import pypdfium2

    with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as pdf:
        text = "\n\n".join(page.get_textpage().get_text_range() for page in pdf)
    if not any(map(str.isalpha, text)):
        raise InputError("this PDF has no text in it, so it is probably scanned. Run text recognition (OCR) on it.")
    return re.sub("[\x02\ufffe]", "", text).replace("\r\n", "\n")  # these mark a hyphen at the end of a line
