"""Adds gists and each product's totals by month and by day, and splits the counts by source.

A primary key cannot be altered, so the counts' tables are made anew and filled from the
mentions. It is one transaction: if it is interrupted, nothing has changed.
"""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

DIALECTS = {
    "postgresql": {"join": "string_agg", "month": "date_trunc('month', day)::date"},
    "sqlite": {"join": "group_concat", "month": "date(day, 'start of month')"},
}
SUMS = "reviews, positive, neutral, negative"
TOTALS = "sum(reviews), sum(positive), sum(neutral), sum(negative)"

# Until now, a mention of the aspect * summed each review up. The gist takes its place.
GISTS = """
    INSERT INTO catalog_gist (
        review_id, shop_id, product_id, recency, day, rating, status, source, variant, answered,
        positive, neutral, negative, opinions
    )
    SELECT r.id, r.shop_id, r.product_id, r.recency, day, rating, status, source, variant,
        reply <> '', coalesce(positive, false), coalesce(neutral, false), coalesce(negative, false),
        coalesce((
            SELECT {join}(
                CASE WHEN m.positive THEN '+\t' || m.aspect || '\n' ELSE '' END
                || CASE WHEN m.neutral THEN '=\t' || m.aspect || '\n' ELSE '' END
                || CASE WHEN m.negative THEN '-\t' || m.aspect || '\n' ELSE '' END, ''
            )
            FROM catalog_mention m WHERE m.review_id = r.id AND m.aspect <> '*'
        ), '')
    FROM catalog_review r
    LEFT JOIN catalog_mention whole ON whole.review_id = r.id AND whole.aspect = '*'
    ORDER BY r.id
"""
OPINIONS = """(
    SELECT product_id, day, aspect, coalesce(rating, 0) AS rating, source, 1 AS reviews,
        CAST(positive AS integer) AS positive, CAST(neutral AS integer) AS neutral,
        CAST(negative AS integer) AS negative
    FROM (
        SELECT product_id, day, rating, source, status, '*' AS aspect, positive, neutral, negative
        FROM catalog_gist
        UNION ALL
        SELECT g.product_id, day, rating, source, status, aspect, m.positive, m.neutral, m.negative
        FROM catalog_gist g JOIN catalog_mention m ON m.review_id = g.review_id
    ) AS said WHERE status = 'published'
) AS opinions"""


def _summed(table: str, columns: str, rows: str, values: str = "") -> str:
    key = values or columns
    return (
        f"INSERT INTO catalog_{table} ({columns}, {SUMS})"
        f" SELECT {key}, {TOTALS} FROM {rows} GROUP BY {key} ORDER BY {key}"
    )


def fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    dialect, split = DIALECTS[editor.connection.vendor], "aspect, rating, source"
    dated = f"{OPINIONS} JOIN catalog_product p ON p.id = product_id WHERE day IS NOT NULL"
    month = f"{dialect['month']}, product_id, {split}"
    for statement in (
        GISTS.format(**dialect),
        "DELETE FROM catalog_mention WHERE aspect = '*'",
        _summed("productcount", f"product_id, {split}", OPINIONS),
        _summed("monthcount", f"month, product_id, {split}", dated, month),
        _summed("daycount", f"day, shop_id, category_id, {split}", dated),
        _summed("monthtotal", "month, product_id, aspect", "catalog_monthcount"),
        _summed("daytotal", "day, product_id, aspect", dated),
    ):
        editor.execute(statement)


def _key(to: str, on_delete: Any = models.CASCADE) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(
        f"catalog.{to}", on_delete, related_name="+", db_index=False, db_constraint=False
    )


def _counts(name: str, *key: str) -> migrations.CreateModel:
    # Those of a fixed width come first, which PostgreSQL reads faster.
    fields: dict[str, Any] = {
        **{owner: _key(owner) for owner in ("shop", "category", "product")},
        **{period: models.DateField() for period in ("day", "month")},
        **{total: models.IntegerField() for total in SUMS.split(", ")},
        "rating": models.SmallIntegerField(help_text="0 for reviews without stars."),
        "aspect": models.CharField(max_length=50),
        "source": models.CharField(max_length=100),
    }
    kept = [item for item in fields.items() if item[0] in (*key, *SUMS.split(", "))]
    return migrations.CreateModel(
        name, [("pk", models.CompositePrimaryKey(*key, serialize=False)), *kept]
    )


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_search_index")]

    operations = [
        migrations.DeleteModel("ProductCount"),
        migrations.DeleteModel("MonthCount"),
        migrations.DeleteModel("DayCount"),
        _counts("ProductCount", "product", "aspect", "rating", "source"),
        _counts("MonthCount", "product", "aspect", "month", "rating", "source"),
        _counts("DayCount", "shop", "day", "category", "aspect", "rating", "source"),
        _counts("MonthTotal", "product", "aspect", "month"),
        _counts("DayTotal", "product", "day", "aspect"),
        migrations.CreateModel(
            "Gist",
            [
                (
                    "review",
                    models.OneToOneField(
                        "catalog.review",
                        models.CASCADE,
                        primary_key=True,
                        serialize=False,
                        db_constraint=False,
                    ),
                ),
                ("shop", _key("shop", models.DO_NOTHING)),
                ("product", _key("product", models.DO_NOTHING)),
                ("recency", models.BigIntegerField()),
                ("day", models.DateField(null=True)),
                ("rating", models.SmallIntegerField(null=True)),
                ("answered", models.BooleanField()),
                ("positive", models.BooleanField()),
                ("neutral", models.BooleanField()),
                ("negative", models.BooleanField()),
                ("status", models.CharField(max_length=10)),
                ("source", models.CharField(max_length=100)),
                ("variant", models.CharField(max_length=300)),
                (
                    "opinions",
                    models.TextField(help_text="A line for each: its sign, a tab, the aspect."),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["shop", "recency"], name="gist_shop"),
                    models.Index(fields=["product", "recency"], name="gist_product"),
                    models.Index(
                        fields=[
                            *("shop", "variant", "recency", "day", "product", "rating", "answered"),
                            *("positive", "neutral", "negative", "status", "source", "opinions"),
                        ],
                        name="gist_variant",
                    ),
                    models.Index(
                        fields=["shop", "status", "recency"],
                        condition=~models.Q(status="published"),
                        name="gist_unpublished",
                    ),
                ]
            },
        ),
        migrations.AddIndex(
            "review",
            models.Index(fields=["shop", "variant", "recency", "id"], name="review_variant_newest"),
        ),
        migrations.AddIndex(
            "review",
            models.Index(fields=["shop", "source", "recency", "id"], name="review_source_newest"),
        ),
        migrations.AddIndex(
            "daycount", models.Index(fields=["shop", "aspect", "day"], name="daycount_aspect")
        ),
        migrations.RunPython(fill),
    ]
