"""How the transfer commands open what they read and write."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """Open a file, or `-` for standard input, so that it can be read more than once."""
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def write_output(path: Path | None, chunks: Iterable[bytes]) -> None:
    """Write to standard output, or to a file that only appears once it is whole."""
    if path is None or str(path) == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            file.writelines(chunks)
    else:
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".khenche-") as folder:
            partial = Path(folder, "partial")
            partial.touch(mode=0o600)
            with partial.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
