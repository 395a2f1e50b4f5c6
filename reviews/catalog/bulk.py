"""Writes many rows in one statement.

bulk_create spends several times longer building its SQL than the database spends running it,
and cannot add to a counter on conflict.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

_NEEDS_CONVERTING = (models.DateField, models.UUIDField, models.JSONField)


def insert(
    model: type[models.Model],
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
    *,
    shared: Mapping[str, Any] | None = None,
    replace: Sequence[str] = (),
    add: Sequence[str] = (),
) -> None:
    """Insert rows of the named fields, each with the `shared` values too.

    Where the primary key exists, `replace` or `add` to the fields listed there.
    """
    if not rows:
        return
    connection, shared = connections[DEFAULT_DB_ALIAS], shared or {}
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in (*names, *shared)]
    column = {field.name: connection.ops.quote_name(str(field.column)) for field in fields}
    table = model._meta.db_table
    target = f"{table} ({', '.join(column.values())})"

    changes = [f"{column[name]} = excluded.{column[name]}" for name in replace]
    changes += [
        f"{column[name]} = {table}.{column[name]} + excluded.{column[name]}" for name in add
    ]
    on_conflict = ""
    if changes:
        key = ", ".join(column[field.name] for field in model._meta.pk_fields)
        on_conflict = f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(changes)}"

    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            marks = ", ".join(["%s"] * len(fields))
            sql = f"INSERT INTO {target} VALUES ({marks}) {on_conflict}"
            cursor.executemany(sql, _converted(fields, rows, shared))
        elif not changes:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in _converted(fields, rows, shared):
                    copy.write_row(row)
        else:
            # COPY cannot update, and one JSON document is far cheaper to send than parameters.
            cells = (f"(cells ->> {i})::{f.db_type(connection)}" for i, f in enumerate(fields))
            select = f"SELECT {', '.join(cells)} FROM jsonb_array_elements(%s::jsonb) AS cells"
            document = [(*row, *shared.values()) for row in rows]
            sql = f"INSERT INTO {target} {select} {on_conflict}"
            cursor.execute(sql, [json.dumps(document, default=str, ensure_ascii=False)])


def _converted(
    fields: Sequence[models.Field], rows: Sequence[Sequence[Any]], shared: Mapping[str, Any]
) -> list[tuple[Any, ...]]:
    """The whole rows, in the forms that the database's driver takes."""
    connection = connections[DEFAULT_DB_ALIAS]

    def convert(field: models.Field, values: Sequence[Any]) -> Sequence[Any]:
        if isinstance(field, _NEEDS_CONVERTING):
            return [field.get_db_prep_save(value, connection) for value in values]
        return values

    columns = list(map(convert, fields, zip(*rows, strict=True)))
    for field in fields[len(columns) :]:
        columns.append([*convert(field, [shared[field.name]])] * len(rows))
    return list(zip(*columns, strict=True))
