"""The commands, in processes of their own where that is the point."""

import gzip
import io
import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.core.management import CommandError, call_command

from tests.support.services import wait_until


@pytest.fixture
def import_text(shop, tmp_path):
    def run(content, *options):
        (tmp_path / "in.csv").write_text(content)
        out, err = io.StringIO(), io.StringIO()
        arguments = [tmp_path / "in.csv", "--shop", shop.slug, "--json", *options]
        call_command("import_reviews", *map(str, arguments), stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run


def test_it_says_what_to_supply_and_remembers_it(shop, import_text):
    with pytest.raises(CommandError, match=r"no header row.* --map text=2,rating=1"):
        import_text("5,Pin dùng rất lâu\n2,Màn hình hơi tối\n")
    import_text("5,Pin dùng rất lâu\n2,Màn hình hơi tối\n", "--map", "text=2,rating=1")
    out, _err = import_text("4,Loa nghe khá hay\n")
    assert json.loads(out) == {"created": 1, "updated": 0, "unchanged": 0, "rejected": 0}
    assert all(review.is_tagged for review in shop.reviews.all())

    with pytest.raises(CommandError, match="--scale"):
        import_text("rating,text\n8,Tốt\n")
    with pytest.raises(CommandError, match="no column “nope”"):
        import_text("rating,text\n8,Tốt\n", "--map", "text=nope")


def test_options(shop, import_text, tmp_path):
    table = "rating,text,date\n8,Tốt,hôm qua\n11,Quá,\n"
    options = ["--scale", 10, "--saved-on", "2025-03-20", "--product", "Loa", "--source", "zalo"]
    assert "text=text" in import_text(table, *options, "--dry-run")[0]
    assert not shop.imports.exists()
    _out, err = import_text(table, *options, "--no-wait", "--rejected", tmp_path / "bad.csv")
    review = shop.reviews.get()
    assert (review.rating, str(review.day), review.source) == (4, "2025-03-19", "zalo")
    assert (review.product.name, review.is_tagged) == ("Loa", False)
    assert "Rejected row 3" in err
    assert "Quá" in (tmp_path / "bad.csv").read_text()


def test_export_filters(shop, import_text, tmp_path):
    import_text("product,rating,text\nLoa,5,Hay\nLoa,1,Rè\nQuạt,5,Êm\n", "--no-wait")
    path = tmp_path / "out.jsonl"
    options = ["--shop", shop.slug, "-o", str(path), "--rating", "5"]
    call_command("export_reviews", *options, "--product", "loa")
    assert json.loads(path.read_text())["text"] == "Hay"
    with pytest.raises(CommandError, match="no aspect 'PIN'"):
        call_command("export_reviews", *options, "--aspect", "PIN")


def test_a_killed_import_is_finished_by_running_it_again(installation, tmp_path):
    site, file = installation(), tmp_path / "many.csv"
    file.write_text("rating,text\n" + "5,Tốt\n" * 20_000)
    site.run("create_shop", "sen")
    command = ["import_reviews", file, "--shop", "sen", "--json", "--no-wait"]
    process = site.start(*command)
    with closing(sqlite3.connect(site.home / "khenche.sqlite3")) as database:

        def stored():
            return database.execute("SELECT count(*) FROM catalog_review").fetchone()[0]

        wait_until(stored, what="the first batch")
        process.kill()
        process.wait()
        kept = stored()
    found = json.loads(site.run(*command).stdout)
    assert found == {"created": 20_000 - kept, "updated": 0, "unchanged": kept, "rejected": 0}
    assert "many.csv" not in site.run("verify").stdout


def test_the_way_up_from_sqlite_to_postgresql(installation, postgres, tmp_path):
    small, large = installation(), installation(DATABASE_URL=postgres.new_database())
    table = "text,date\nPin rất trâu 😀,2025-03-01 23:30:00.123456\nMàn hình xấu,\n"
    small.run("create_shop", "sen")
    small.run("import_reviews", "-", "--shop", "sen", input=table)
    small.run("backup_shop", "--shop", "sen", tmp_path / "one.gz")
    large.run("restore_shop", tmp_path / "one.gz")
    large.run("backup_shop", "--shop", "sen", tmp_path / "two.gz")

    def rows(name):
        lines = gzip.decompress((tmp_path / name).read_bytes()).splitlines()
        return [json.loads(line) for line in lines[1:]]

    assert rows("one.gz") == rows("two.gz")
    again = large.run("import_reviews", "-", "--shop", "sen", input=table + "Mới,\n")
    assert again.stdout == "1 created, 0 updated, 2 unchanged, 0 rejected\n"
    assert large.exported("sen")[0]["labels"]


UPLOAD = """
from tests.reviews.transfer.files import upload
upload(Shop.objects.get(), "text\\nPin rất trâu\\n")
"""


def test_a_celery_worker_that_shares_only_the_database_imports(installation, postgres, redis):
    servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    web, other_machine = installation(**servers), installation(**servers)
    web.run("create_shop", "sen")
    other_machine.start("worker")
    web.run("shell", "-c", UPLOAD)
    with psycopg.connect(servers["DATABASE_URL"], autocommit=True) as database:
        query = "SELECT 1 FROM catalog_tagging WHERE spans <> '[]'"
        wait_until(lambda: database.execute(query).fetchone(), what="the imported review's tags")
