"""Writes many rows in one statement.

bulk_create spends several times longer building its SQL than the database spends running it,
and cannot add to a counter on conflict.
"""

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
    connection = connections[DEFAULT_DB_ALIAS]
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    shared = shared or {}
    quote = connection.ops.quote_name
    column = {name: quote(str(by_name[name].column)) for name in (*names, *shared)}
    constants = [by_name[n].get_db_prep_save(value, connection) for n, value in shared.items()]
    values = [
        [field.get_db_prep_save(value, connection) for value in cells]
        if isinstance(field, _NEEDS_CONVERTING)
        else list(cells)
        for field, cells in zip(fields, zip(*rows, strict=True), strict=True)
    ]

    table = model._meta.db_table
    head = f"INSERT INTO {table} ({', '.join(column.values())})"
    changes = [f"{column[name]} = excluded.{column[name]}" for name in replace]
    changes += [f"{column[n]} = {table}.{column[n]} + excluded.{column[n]}" for n in add]
    tail = ""
    if changes:
        key = ", ".join(column[field.name] for field in model._meta.pk_fields)
        tail = f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(changes)}"

    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            select = "".join(f", %s::{by_name[name].db_type(connection)}" for name in shared)
            arrays = ", ".join(f"%s::{field.db_type(connection)}[]" for field in fields)
            sql = f"{head} SELECT *{select} FROM unnest({arrays}) {tail}"
            cursor.execute(sql, [*constants, *values])
        else:
            sql = f"{head} VALUES ({', '.join(['%s'] * len(column))}) {tail}"
            cursor.executemany(sql, [(*row, *constants) for row in zip(*values, strict=True)])
