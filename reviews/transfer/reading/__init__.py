"""Turns a file of any supported format into a stream of records. Knows no database."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from reviews.transfer import limits
from reviews.transfer.errors import TransferError
from reviews.transfer.reading.delimited import read_delimited
from reviews.transfer.reading.documents import read_json
from reviews.transfer.reading.feeds import read_xml
from reviews.transfer.reading.records import Record
from reviews.transfer.reading.workbooks import WORKBOOK_SIGNATURES, read_workbook

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1258"]
SAMPLE_BYTES = 2 * limits.MEGABYTE
# Ends on a whole character in every one of ENCODINGS.
WHOLE_CHARACTERS = re.compile(rb"(?:.{4})*[\x00-\x7f]{4}", re.DOTALL)
# Damaged UTF-8 can pass for Windows-1258, and would be stored as nonsense.
VIETNAMESE_IN_UTF_8 = re.compile(rb"\xe1[\xba\xbb][\x80-\xbf]")
JSON_START = re.compile(r'\s*+(//.*+\s*+)*+(\{\s*["}]|\[\s*[\[\]{"])')
XML_START = re.compile(r"\s*<[?!a-zA-Z]")


def read_records(file: BinaryIO) -> Iterator[Record]:
    """Read a seekable file. Its content decides the format: names and extensions often lie."""
    _check_size(file.seek(0, io.SEEK_END))
    file.seek(0)
    sample = file.read(SAMPLE_BYTES)
    file.seek(0)
    if sample.startswith(WORKBOOK_SIGNATURES):
        yield from read_workbook(file)
        return

    if len(sample) == SAMPLE_BYTES and (tail := WHOLE_CHARACTERS.match(sample[-4096:])):
        sample = sample[:-4096] + tail[0]
    fits = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0)
    found = min(fits, key=lambda fit: fit.encoding != "utf_8" or 0 in sample[:9], default=None)
    if found is None or (found.encoding == "cp1258" and VIETNAMESE_IN_UTF_8.search(sample)):
        raise _not_text()
    head = str(found)[:200_000]
    encoding = "utf_8_sig" if found.encoding == "utf_8" else found.encoding
    text = io.TextIOWrapper(file, encoding=encoding, newline="")
    try:
        if JSON_START.match(head):
            yield from read_json(text, head)
        elif XML_START.match(head):
            yield from read_xml(text)
        else:
            yield from read_delimited(text, head)
    except UnicodeError:
        raise _not_text() from None
    finally:
        if not file.closed:
            text.detach()


def _check_size(size: int) -> None:
    if size == 0:
        raise TransferError(_("The file is empty."))
    if size > limits.FILE_BYTES:
        raise too_large()


def too_large() -> TransferError:
    return TransferError(
        _("The file is larger than %(limit)d MB. Split it and import each part.")
        % {"limit": limits.FILE_BYTES // limits.MEGABYTE}
    )


def _not_text() -> TransferError:
    return TransferError(
        _(
            "The file is not an Excel workbook, nor text in UTF-8, UTF-16 or Windows-1258 "
            "throughout. Save it again as XLSX or as CSV UTF-8."
        )
    )
