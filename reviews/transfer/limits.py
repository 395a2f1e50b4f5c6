"""How much an import accepts. docs/importing.md states the same numbers."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 768 * MEGABYTE
ROWS = 2_000_000
COLUMNS = 1_000
# A sheet is held in memory as a full rectangle, however few of its cells are filled.
SHEET_CELLS = 12_000_000
NESTING = 32
# Lists of objects stream. Whatever else a JSON document holds must fit in memory.
JSON_TOKENS_HELD = 5_000_000
# One CSV row or one JSON line. A line of JSON may hold a whole page of reviews.
LINE_CHARACTERS = 16_000_000
