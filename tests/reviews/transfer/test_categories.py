import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from reviews.catalog import products, shops
from reviews.transfer import tasks

SHIRTS = "Sản phẩm,Số sao,Nội dung\n" + "".join(
    f"Áo,5,Chất vải mát {kilos}kg mặc vừa\n" for kilos in range(50, 62)
)


@pytest.fixture
def run(shop, tmp_path):
    def run(*options):
        (tmp_path / "in.csv").write_text(SHIRTS, "utf-8")
        notes = io.StringIO()
        arguments = [str(tmp_path / "in.csv"), "--shop", "main", "--no-wait", *options]
        call_command("import_reviews", *arguments, stdout=io.StringIO(), stderr=notes)
        return notes.getvalue()

    return run


def test_the_command_suggests_a_category_and_makes_it_when_asked(shop, run):
    assert "(--category fashion)" in run("--dry-run")
    assert "fit" not in run("--dry-run", "--category", "fashion")
    assert shop.categories.count() == 1
    with pytest.raises(CommandError, match="fashion"):
        run("--category", "toys")
    run("--category", "fashion")
    assert shop.products.get().category.bundle.name == "fashion"


def test_a_known_product_stays_put_and_the_shops_own_category_is_suggested(shop, run):
    shops.create_category(shop, "quan-ao", name="Quần áo", model="fashion")
    product = products.find_or_create(shop, name="Áo")
    assert "Move those products to “Quần áo”" in run("--category", "quan-ao")
    assert shop.products.get().category.slug == "phones"
    products.set_category(product, shop.categories.get(slug="quan-ao"))
    assert "fit" not in run()


def test_the_preview_warns_until_the_category_is_changed(client, shop, people):
    client.force_login(people.editor)
    file = SimpleUploadedFile("in.csv", SHIRTS.encode())
    page = client.post("/dashboard/main/imports/upload/", {"file": file}, follow=True)
    assert "Hãy chọn “Thời trang”" in page.text
    answers = {field.name: field.value() for field in page.context["form"] if field.value()}
    answers["category"] = "fashion"
    assert "Hãy chọn “" not in client.post(page.request["PATH_INFO"], answers).text
    client.post(page.request["PATH_INFO"], answers | {"start": ""})
    tasks.run_waiting()
    assert shop.products.get().category.bundle.name == "fashion"
