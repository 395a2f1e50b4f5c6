import gzip
import io
import json
from datetime import date

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.utils.timezone import now

from nlp import Span
from reviews.catalog import counting, shops, tags, verifying, writing
from reviews.catalog.models import ApiKey, Bundle, Review, Shop, Status
from reviews.catalog.selection import Selection
from reviews.insights.models import Digest, OptOut
from reviews.tagging import registry
from reviews.tagging.models import BundlePart, BundleSource
from reviews.transfer.backups import tables
from reviews.transfer.backups.restoring import restore
from reviews.transfer.backups.saving import backup_chunks
from reviews.transfer.errors import TransferError
from reviews.transfer.exporting import export_chunks
from tests.reviews.transfer.files import counts, run_import, undo
from tests.support.store import add_review

TABLE = "product,text,rating,date\nLoa,Nghe hay,5,2025-03-01 23:30:00.123456\nLoa,Hỏng,x,\n"


def backup(shop, **options):
    return b"".join(backup_chunks(shop, **options))


def contents(shop):
    return b"".join(export_chunks(Selection(shop, status=None), "jsonl"))


def edited(content, change):
    lines = [json.loads(line) for line in gzip.decompress(content).splitlines()]
    change(lines)
    return io.BytesIO(gzip.compress("\n".join(map(json.dumps, lines)).encode()))


@pytest.fixture
def full_shop(shop, other_shop, people):
    add_review(other_shop, "Của hàng xóm")
    run_import(shop, TABLE)
    corrected = add_review(shop, "😀 [pin trâu|BATTERY+]")
    spans = [Span(2, 5, "BATTERY", "NEUTRAL", 1)]
    tags.save_correction(corrected, spans, text_version=1, author=people.editor)
    hidden = add_review(shop, "[màn mờ|SCREEN-]")
    tags.report_wrong_tag(hidden)
    writing.set_status(shop, [hidden.pk], Status.HIDDEN)
    ApiKey.objects.create(shop=shop, name="Web", digest="d" * 64, hint="kc_1")
    return shop


def test_a_copy_beside_the_original(full_shop, people):
    before = backup(full_shop)
    assert "hàng xóm".encode() not in gzip.decompress(before)
    copy, notes = restore(io.BytesIO(before), slug="copy")
    assert contents(copy) == contents(full_shop)
    assert backup(full_shop) == before
    assert verifying.problems(copy) == []
    assert counting.size(Selection(copy, words="trau", polarity="neutral")) == 1
    assert copy.reviews.get(correction__isnull=False).correction.author == people.editor
    assert copy.reviews.get(status_set_by_staff=True).report.count == 1
    assert copy.members.get(role="owner").user == people.owner
    assert (copy.keys.count(), len(notes)) == (0, 1)

    assert counts(run_import(copy, TABLE)) == (0, 0, 1, 1)
    undo(copy.imports.earliest("pk"))
    assert (copy.reviews.count(), full_shop.reviews.count()) == (2, 3)


@pytest.mark.parametrize("with_passwords", [False, True])
def test_accounts_come_back_with_passwords_only_if_asked(full_shop, people, with_passwords):
    OptOut.objects.create(member=full_shop.members.get(user=people.viewer))
    content = backup(full_shop, with_passwords=with_passwords)
    assert (people.owner.password.encode() in gzip.decompress(content)) == with_passwords
    full_shop.delete()
    User.objects.all().delete()
    User.objects.create_user("viewer", "someone.else@example.com")
    shop, notes = restore(io.BytesIO(content))
    assert {member.user.username for member in shop.members.all()} == {"owner", "editor"}
    assert User.objects.get(username="owner").has_usable_password() == with_passwords
    assert any("'viewer'" in note for note in notes)
    assert shop.keys.get().name == "Web"


def test_a_name_alone_lets_no_stranger_in(shop, people):
    User.objects.update(email="")
    content = backup(shop)
    people.viewer.delete()
    people.editor.delete()
    User.objects.create_user("viewer")

    for slug in ("one", "two"):
        copy, notes = restore(io.BytesIO(content), slug=slug)
        assert {member.user.username for member in copy.members.all()} == {"owner", "editor"}
        assert any("'viewer'" in note for note in notes)


def test_every_table_comes_back(full_shop, people):
    run_import(full_shop, "review_id,a\nr1,Hay\n", columns={"text": ["a"]})
    run_import(full_shop, "review_id,a\nr1,Rất hay\n", columns={"text": ["a"]})
    registry.switch(full_shop.categories.get(), None)
    days = dict.fromkeys(("history_start", "start", "end"), date(2025, 3, 3))
    full_shop.products.first().alerts.create(
        aspect="PRICE", p_value=1e-9, raised_at=now(), acknowledged_by=people.editor, **days
    )
    Digest.objects.create(shop=full_shop, monday=days["start"], emailed_at=now())
    OptOut.objects.create(member=full_shop.members.get(user=people.viewer))

    def rows(shop):
        """Without the ids, which a database may give out anew."""
        return {
            table: [
                [getattr(row, field.name) for field in tables.fields_of(table) if is_plain(field)]
                for row in tables.rows_of(table, shop).order_by("pk")
            ]
            for table in tables.shop_tables()
        }

    def is_plain(field):
        return not (field.is_relation or field.primary_key or field.name == "origin")

    before, content = rows(full_shop), backup(full_shop)
    assert [table for table in before if not before[table]] == []
    shops.delete_shop(full_shop)
    restored, _notes = restore(io.BytesIO(content))
    assert rows(restored) == before
    assert verifying.problems(restored) == []


def test_the_shops_own_model_comes_with_it(shop):
    bundle = Bundle.objects.create(name="own", fingerprint="f", aspects=[])
    source = BundleSource.objects.create(bundle=bundle, manifest="{}", origin="a folder")
    BundlePart.objects.create(source=source, file="model.onnx", content=b"\0\xff")
    shop.categories.update(bundle=bundle)
    content = backup(shop)
    shop.delete()
    bundle.delete()
    for slug in ("one", "two"):
        restored = restore(io.BytesIO(content), slug=slug)[0].categories.get().bundle
        assert bytes(restored.source.parts.get().content) == b"\0\xff"


def test_a_bad_backup_changes_nothing(full_shop):
    content = backup(full_shop)
    attempts = [
        (io.BytesIO(content), "", "already exists"),
        (io.BytesIO(content), "a b", "address"),
        (io.BytesIO(content[:-5]), "new", "cut short"),
        (io.BytesIO(b"text,rating"), "new", "not a Khenche backup"),
        (edited(content, lambda lines: lines.pop()), "new", "cut short"),
        (edited(content, lambda lines: lines[0].update(version=2)), "new", "newer"),
        (edited(content, lambda lines: lines[0]["ids"].pop("catalog.Product")), "new", "damaged"),
    ]
    before = Shop.objects.count(), Review.objects.count()
    for file, slug, cause in attempts:
        with pytest.raises(TransferError, match=cause):
            restore(file, slug=slug)
    assert (Shop.objects.count(), Review.objects.count()) == before


def test_a_backup_from_before_a_field_was_added(full_shop):
    def drop_field(lines):
        line = next(line for line in lines if line.get("table") == "catalog.Review")
        place = line["fields"].index("helpful_count")
        for values in (line["fields"], *line["rows"]):
            del values[place]

    copy, _notes = restore(edited(backup(full_shop), drop_field), slug="copy")
    assert contents(copy) == contents(full_shop)


def test_every_table_that_points_into_a_shop_is_accounted_for():
    saved = tables.shop_tables()
    forgotten = [
        model._meta.label
        for model in apps.get_models(include_auto_created=True)
        if any(field.related_model in saved for field in tables.fields_of(model))
        and model not in {*saved, *tables.REBUILT}
        and model._meta.label not in tables.LEFT_OUT
        and not model._meta.proxy
    ]
    assert forgotten == []
    assert all(map(apps.get_model, tables.LEFT_OUT))
