import io
import zipfile

from python_calamine import CalamineWorkbook

from tests.reviews.dashboard.analytics.conftest import ODD_NAME


def download(client, address):
    data = client.get(f"/dashboard/main/{address}&format=xlsx").getvalue()
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert not any(b"<f>" in archive.read(name) for name in archive.namelist())
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def test_the_workbook_holds_the_view_as_numbers_and_says_what_it_covers(viewer, stocked):
    sheets = download(viewer, "?period=30&source=test")
    assert ["Period", "02/03/2024 – 31/03/2024"] in sheets["Report"]
    assert ["Source", "test"] in sheets["Report"]
    assert sheets["Overview"][1][:2] == ["Reviews", 92]
    assert sheets["Praise and blame by aspect"][1][:6] == ["Battery", 92, 46, 0, 46, 0]
    assert [row[0] for row in sheets["Products by aspect"][1:]] == ["Alpha", ODD_NAME]
    assert sheets["Fix first"][1][:2] == ["Battery", 46]
    assert "In their words" in sheets


def test_products_that_share_a_name_keep_their_own_columns(viewer, stocked):
    stocked.products.update(name="Twin")
    first, second = stocked.products.order_by("pk")
    viewer.defaults["HTTP_ACCEPT_LANGUAGE"] = "vi"
    sheets = download(viewer, f"compare/?period=30&against={first.pk}&against={second.pk}")
    battery = sheets["Điểm khen chê theo khía cạnh"][1]
    assert (battery[0], battery[1], battery[3]) == ("Pin", -100, 100)
