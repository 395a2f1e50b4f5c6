import pytest

from reviews.catalog import counting
from reviews.catalog.models import Review
from reviews.catalog.selection import Selection
from tests.support.store import add_review, add_reviews

INBOX = "/dashboard/main/reviews/"
MODERATE = f"{INBOX}moderate/"


@pytest.fixture
def editor(client, people):
    client.force_login(people.editor)
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    return client


def ids_on(response):
    return [review.pk for review, _spans in response.context["rows"]]


def confirm(client, question, **more):
    answer = {"action": question.context["action"].value, "confirmed": question.context["ids"]}
    return client.post(MODERATE, answer | more, follow=True)


def test_viewers_read_and_only_editors_act(client, people, shop):
    review = add_review(shop, "hay")
    statuses = {"viewer": (200, 403), "rival": (404, 404), "outsider": (404, 404)}
    for name, (reading, acting) in (statuses | {"owner": (200, 302)}).items():
        assert Review.objects.filter(status="published", reply="").exists()
        client.force_login(getattr(people, name))
        page = client.get(INBOX)
        assert (page.status_code, MODERATE in page.text) == (reading, name == "owner")
        assert client.post(MODERATE, {"action": "hide", "review": review.pk}).status_code == acting
        assert client.post(f"{INBOX}{review.pk}/reply/", {"reply": "Dạ"}).status_code == acting


def test_another_shops_review_is_out_of_reach(editor, other_shop):
    theirs = add_review(other_shop, "bí mật")
    for data in ({"review": theirs.pk}, {"confirmed": theirs.pk}):
        assert "bí mật" not in editor.post(MODERATE, {"action": "delete", **data}, follow=True).text
    assert editor.post(f"{INBOX}{theirs.pk}/reply/", {"reply": "x"}).status_code == 404
    assert Review.objects.get().reply == ""


def test_the_ready_made_lists(editor, shop):
    happy, fussy, answered, waiting, hidden = add_reviews(
        shop,
        [
            {"text": "[trâu|BATTERY+]", "rating": 5},
            {"text": "[mờ|CAMERA-]", "rating": 5},
            {"text": "[yếu|BATTERY-]", "rating": 1, "reply": "Xin lỗi"},
            {"text": "[đắt|PRICE-]", "status": "pending"},
            {"text": "rác", "status": "hidden"},
        ],
    )
    trays = editor.get(INBOX).context["trays"]
    assert {tray.label: ids_on(editor.get(tray.url)) for tray in trays} == {
        "Published": [answered, fussy, happy],
        "Waiting for approval": [waiting],
        "Blames something, unanswered": [fussy],
        "Five stars but complains": [fussy],
        "Hidden": [hidden],
    }


def test_pages_cover_the_list_with_a_fixed_number_of_queries(
    editor, shop, django_assert_max_num_queries
):
    ids = add_reviews(shop, ["<script>[yếu|BATTERY-]"] * 30)
    with django_assert_max_num_queries(15):
        first = editor.get(INBOX)
    second = editor.get(INBOX, {"after": first.context["page"].next_cursor})
    assert ids_on(first) + ids_on(second) == ids[::-1]
    assert "&lt;script&gt;<mark" in first.text


def test_approving_and_hiding_change_the_counts_and_keep_the_filters(editor, shop):
    ids = add_reviews(shop, [{"text": "[yếu|BATTERY-]", "status": "pending"}] * 3)
    response = editor.post(f"{MODERATE}?status=pending", {"action": "approve", "review": ids})
    assert response.url == f"{INBOX}?status=pending"
    editor.post(MODERATE, {"action": "hide", "review": ids[0]})
    assert counting.size(Selection(shop, polarity="negative")) == 2


def test_deleting_asks_first_and_spares_what_arrives_meanwhile(editor, shop):
    add_reviews(shop, [{"rating": 1}] * 30 + [{"rating": 5}])
    question = editor.post(f"{MODERATE}?stars=1", {"action": "delete", "everything": "on"})
    assert "Delete: 30 reviews" in question.text
    assert Review.objects.count() == 31
    add_review(shop, rating=1)
    assert "Reviews deleted: 30." in confirm(editor, question).text
    assert sorted(Review.objects.values_list("rating", flat=True)) == [1, 5]


def test_too_many_or_none_at_all_are_refused(editor, shop, monkeypatch):
    monkeypatch.setattr("reviews.dashboard.inbox.views.MOST_AT_ONCE", 2)
    ids = add_reviews(shop, ["a", "b", "c"])
    for chosen in (ids, []):
        response = editor.post(MODERATE, {"action": "hide", "review": chosen}, follow=True)
        assert "Choose from 1 to 2 reviews" in response.text
    assert not Review.objects.filter(status="hidden").exists()


def test_a_reply_to_many_keeps_earlier_replies(editor, shop):
    ids = add_reviews(shop, ["a", {"text": "b", "reply": "Riêng"}])
    question = editor.post(MODERATE, {"action": "reply", "review": ids})
    assert confirm(editor, question, reply=" ").context["form"].errors
    assert "Reviews answered: 1." in confirm(editor, question, reply="Cảm ơn").text
    assert [review.reply for review in Review.objects.order_by("pk")] == ["Cảm ơn", "Riêng"]


def test_one_reply_is_written_removed_or_handed_back_if_too_long(editor, shop):
    url = f"{INBOX}{add_review(shop, 'a').pk}/reply/"
    editor.post(url, {"reply": "Dạ\r\nvâng"})
    assert "x" * 50_001 in editor.post(url, {"reply": "x" * 50_001}).text
    assert Review.objects.get().reply == "Dạ\nvâng"
    editor.post(url, {"reply": ""})
    assert Review.objects.get().reply == ""
