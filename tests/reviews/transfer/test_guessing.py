"""Files in the shapes that platforms and people write. The reviews in them are model-written."""

import pytest

from reviews.transfer.errors import NeedsAnswer
from tests.reviews.transfer.files import as_csv, column, read

SAME = {"rating": 4, "text": "Pin dùng được hai ngày", "when": "2025-03-04 14:05"}
T, EPOCH = SAME["text"], 1741071900

SHAPES = {
    "shopee": (
        {
            "data": {
                "item_rating_summary": {"rating_total": 9},
                "ratings": [
                    {
                        **{"cmtid": 77, "rating": 1, "rating_star": 4, "comment": T, "status": 2},
                        **{"mtime": EPOCH + 999, "ctime": EPOCH, "author_username": "lan"},
                        "product_items": [{"name": "Loa", "model_name": "Đen"}],
                        "ItemRatingReply": {"comment": "Cảm ơn", "is_hidden": False},
                    }
                ],
            }
        },
        {"source": "shopee", "product": "Loa", "variant": "Đen", "reply": "Cảm ơn", "key": "77"},
    ),
    "lazada": (
        {
            "model": {
                "items": [
                    {
                        **{"reviewRateId": 77, "reviewContent": T, "rating": 4, "buyerName": "Lan"},
                        **{"reviewTime": "04 thg 3 2025 14:05", "boughtDate": "1 Mar 2025"},
                        **{"skuInfo": "Màu:Đen", "replies": [{"reviewContent": "Cảm ơn"}]},
                    }
                ],
                "item": {"itemTitle": "Loa"},
                "ratings": {"average": 4.8},
            }
        },
        {"source": "lazada", "product": "Loa", "variant": "Màu:Đen", "reply": "Cảm ơn"},
    ),
    "tiki": (
        {
            "rating_average": 4.8,
            "data": [
                {
                    **{"id": 77, "title": "Hài lòng", "content": T, "score": 1.5, "rating": 4},
                    **{"thank_count": 3, "created_at": EPOCH, "product_id": 5},
                    "comments": [
                        {"commentator": "customer", "content": "Thật không?"},
                        {"commentator": "seller", "content": "Cảm ơn"},
                    ],
                }
            ],
        },
        {"source": "tiki", "reply": "Cảm ơn", "helpful_count": 3, "product": "5"},
    ),
    "tiktok": (
        {
            "data": {
                "review_items": [
                    {
                        "review": {
                            **{"review_id": "7412345678901234567", "rating": 4, "display_text": T},
                            "review_timestamp": f"{EPOCH}000",
                        },
                        "sku_specification": "Đen",
                        "review_user": {"name": "l***n"},
                    }
                ]
            }
        },
        {"source": "tiktok", "key": "7412345678901234567", "author": "l***n", "variant": "Đen"},
    ),
    "schema.org": (
        {
            "name": "Loa",
            "review": [
                {
                    **{"reviewBody": T, "reviewRating": {"ratingValue": "4"}},
                    **{"author": {"name": "Lan"}, "datePublished": "2025-03-04T14:05"},
                }
            ],
        },
        {"product": "Loa", "author": "Lan"},
    ),
    "filed by product": (
        {"Loa Gió": [{"star": 4, "comment": T, "update_time": EPOCH, "user_name": "Lan"}]},
        {"product": "Loa Gió", "author": "Lan"},
    ),
    "woocommerce": (
        "comment_ID,comment_post_ID,product_SKU,comment_author,comment_date,comment_date_gmt,"
        "comment_content,comment_approved,comment_parent,rating\n"
        "2,9,LOA-1,Shop,2025-03-05 03:00:00,2025-03-05 08:00:00,Cảm ơn,1,1,\n"
        f"1,9,LOA-1,Lan,2025-03-04 02:05:00,2025-03-04 07:05:00,<b>{T}</b>,1,0,4\n",
        {"source": "woocommerce", "product": "LOA-1", "reply": "Cảm ơn", "key": "1"},
    ),
    "shopify": (
        "product_handle,state,rating,title,author,email,location,body,reply,created_at,replied_at\n"
        f"loa,unpublished,4,Bền,Lan,,,{T},Cảm ơn,2025-03-04 07:05:00 UTC,2025-03-09 07:05:00 UTC\n",
        {"source": "shopify", "status": "hidden", "text": f"Bền\n{T}", "reply": "Cảm ơn"},
    ),
    "judge.me": (
        "title,body,rating,review_date,source,curated,reviewer_name,product_id,product_handle\n"
        f"Pin dùng đư...,{T},4,2025-03-04 07:05:00 UTC,web,spam,Lan,9,loa\n",
        {"source": "judgeme", "status": "hidden", "product": "loa"},
    ),
    "loox": (
        "id,status,rating,email,nickname,full_name,review,date,productId,handle,variant\n"
        f"Nk3x,Pending,4,,Lan N.,Lan Ngô,{T},2025-03-04T07:05:00.000Z,9,loa,Đen\n",
        {"source": "loox", "status": "pending", "variant": "Đen", "key": "Nk3x"},
    ),
    "yotpo": (
        "id,product_title,date,review_content,review_score,display_name,comment_content,published\n"
        f"501,Loa,2025-03-04 14:05,{T},4,Lan,Cảm ơn,FALSE\n",
        {"source": "yotpo", "status": "pending", "reply": "Cảm ơn", "author": "Lan"},
    ),
    "google feed": (
        "<feed><reviews><review><review_id>7</review_id><reviewer><name>Lan</name></reviewer>"
        f"<review_timestamp>2025-03-04T07:05:00Z</review_timestamp><content>{T}</content>"
        '<ratings><overall min="1" max="10">8</overall></ratings><is_spam>true</is_spam>'
        "<products><product><product_name>Loa</product_name></product></products></review>"
        "</reviews></feed>",
        {"source": "google", "product": "Loa", "status": "hidden"},
    ),
    "google form": (
        "Dấu thời gian,Tên của bạn là gì?,Bạn đã mua sản phẩm nào?,Bạn chấm sản phẩm mấy sao?,"
        "Bạn hài lòng về giao hàng ở mức nào?,Hãy chia sẻ cảm nhận của bạn về sản phẩm\n"
        f"04/03/2025 14:05:00,Lan,Loa,4,5,{T}\n",
        {"product": "Loa", "author": "Lan"},
    ),
    "an owner's sheet": (
        "STT;Ngày mua;Ngày ĐG;Khách;Tên SP;Phân loại;Đánh giá;Nhận xét;Phản hồi;Tình trạng\n"
        f"1;01/03/2025;04/03/2025 14:05;Lan;Loa;Đen;4,0;{T};Cảm ơn;Chờ duyệt\n",
        {
            "product": "Loa",
            "author": "Lan",
            "variant": "Đen",
            "reply": "Cảm ơn",
            "status": "pending",
        },
    ),
    "a page scrape": (
        f"name,rating,score,review,meta,product_url\nlan,4.8,4,{T},"
        "2025-03-04 14:05 | Phân loại hàng: Đen,https://shop.example/p/loa-gio.html?ref=1\n",
        {"product": "loa-gio", "author": "lan", "variant": "Đen"},
    ),
    "a scale in the header": (
        f"Thời gian,Điểm (thang 10),Đánh giá\n2025-03-04 14:05,8,{T}\n",
        {},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape):
    content, particular = SHAPES[shape]
    [row] = read(content)
    expected = SAME | {"status": "published"} | particular
    assert {name: row.get(name) for name in expected} == expected


def test_a_title_that_repeats_is_the_product():
    rows = [["Loa bluetooth Gió G2 chính hãng", 5, f"Hay lần {n}"] for n in range(5)]
    found = read(as_csv([["title", "rating", "comment"], *rows]))
    assert [[row["product"], row["rating"], row["text"]] for row in found] == rows


def test_a_withdrawn_reply_is_left_out():
    review = {"comment": "Đẹp", "rating_star": 5, "cmt_reply": {"reply": "Nhầm", "hidden": True}}
    assert column("reply", [review]) == [""]


def test_an_unknown_status_stays_out_of_public_view():
    assert column("status", "text,status\nĐẹp,approved\nDở,escalated\n") == ["published", "pending"]


@pytest.mark.parametrize(
    "table",
    [
        "id,text\n1,Đẹp\n2,Dở\n3,Bền\n",
        "id,text\n900,Đẹp\n900,Dở\n900,Bền\n",
        "review_id,text\n1.23457E+11,Đẹp\n1.23457E+11,Dở\n,Bền\n",
    ],
    ids=["row numbers", "the product's id", "rounded by Excel"],
)
def test_what_is_not_an_id(table):
    assert column("external_id", table) == ["", "", ""]


def test_dates_are_day_first_unless_the_file_shows_otherwise():
    def days(*cells, **choices):
        table = as_csv([["text", "date"], *(["Đẹp", cell] for cell in cells)])
        return column("when", table, **choices)[0][:10]

    assert days("03/04/2025") == "2025-04-03"
    assert days(*["03/04/2025"] * 2500, "03/25/2025") == "2025-03-04"
    assert days("03/04/2025", month_first=True) == "2025-03-04"


@pytest.mark.parametrize(
    ("content", "option", "answer"),
    [
        ("4,Pin dùng rất lâu\n4,Tốt\n", "text", {"columns": {"text": ["2"], "rating": ["1"]}}),
        ("rating,xyz\n4,Pin dùng rất lâu\n", "text", {"columns": {"text": ["XYZ"]}}),
        ("q1,text\n4,Pin dùng rất lâu\n", "rating", {"columns": {"rating": ["1"]}}),
        ("rating,text\n8,Pin dùng rất lâu\n10,Tốt\n4,Dở\n", "scale", {"scale": 10}),
        (
            {"rows": [{"a": 4, "b": "Pin dùng rất lâu"}, {"a": 1, "b": "Dở"}]},
            "text",
            {"columns": {"text": ["b"], "rating": ["a"]}},
        ),
    ],
)
def test_it_asks_rather_than_guess(content, option, answer):
    with pytest.raises(NeedsAnswer) as raised:
        read(content)
    assert raised.value.option == option
    first, *_rest = read(content, **answer)
    assert (first["rating"], first["text"]) == (4, "Pin dùng rất lâu")


def test_low_and_half_scores_under_a_doubtful_name():
    assert column("rating", "Điểm;Nhận xét\n1;Dở\n2;Kém\n") == [1, 2]
    assert column("rating", "Đánh giá;Nhận xét\n4,5;Tốt\n3,5;Ổn\n") == [5, 4]


def test_one_slip_is_not_another_scale():
    assert column("rating", "rating,text\n5,Tốt\n7,Nhầm\n4,Ổn\n") == [5, None, 4]
