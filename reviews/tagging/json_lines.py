"""Writes JSON Lines that stay readable in Vietnamese, and one record a line for any reader."""

import json

_encode = json.JSONEncoder(ensure_ascii=False).encode
# JSON allows these inside a string, but many readers of lines split on them.
_ESCAPES = {chr(code): f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(record: object) -> str:
    line = _encode(record)
    for separator, escape in _ESCAPES.items():
        line = line.replace(separator, escape)
    return f"{line}\n"
