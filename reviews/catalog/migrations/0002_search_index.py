"""Each database's own full-text index over SearchWords."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE = {
    "postgresql": [
        "CREATE INDEX catalog_searchindex ON catalog_searchwords"
        " USING gin (string_to_array(words, ' ') COLLATE \"C\")"
    ],
    # The ascii tokenizer splits at spaces and leaves every other letter as it is.
    "sqlite": [
        "CREATE VIRTUAL TABLE catalog_searchindex USING fts5(words, content=catalog_searchwords,"
        " content_rowid=review_id, tokenize=ascii, detail=none, columnsize=0)",
        "CREATE TRIGGER catalog_search_insert AFTER INSERT ON catalog_searchwords BEGIN"
        " INSERT INTO catalog_searchindex (rowid, words) VALUES (new.review_id, new.words); END",
        "CREATE TRIGGER catalog_search_delete AFTER DELETE ON catalog_searchwords BEGIN"
        " INSERT INTO catalog_searchindex (catalog_searchindex, rowid, words)"
        " VALUES ('delete', old.review_id, old.words); END",
    ],
}
DROP = {
    "postgresql": ["DROP INDEX catalog_searchindex"],
    "sqlite": [
        "DROP TRIGGER catalog_search_insert",
        "DROP TRIGGER catalog_search_delete",
        "DROP TABLE catalog_searchindex",
    ],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
