from argparse import ArgumentParser, Namespace
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from nlp.bundle import checksum
from nlp.errors import TaggerError
from nlp.terminal import log, progress
from nlp.visd4sa import CHECKSUMS, TERMS, URL

LARGEST = 2**24  # bytes read of one file


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where to save train.jsonl and dev.jsonl")
    parser.add_argument("--url", default=URL, help="a mirror of the authors' data folder")


def run(options: Namespace) -> None:
    log(TERMS)
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, expected in progress(CHECKSUMS.items(), "Downloading"):
        path, url = options.folder / name, f"{options.url.rstrip('/')}/{name}"
        if path.exists():
            if checksum(path.read_bytes()) != expected:
                raise TaggerError(f"{path} exists and is not the corpus's file: move it away")
        else:
            try:
                with urlopen(url, timeout=60) as response:
                    content = response.read(LARGEST)
            except (OSError, ValueError, HTTPException) as error:
                raise TaggerError(f"Cannot download {url}: {error}") from error
            if checksum(content) != expected:
                raise TaggerError(f"{url} does not match its checksum, so it was not saved")
            path.with_suffix(".partial").write_bytes(content)
            path.with_suffix(".partial").replace(path)
        print(path)
