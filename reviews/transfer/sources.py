"""What platforms and people call each part of a review. To support a new source, add names here.

A dot steps into a nested object or the first item of a list. Names are listed best first.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from reviews.transfer.names import key, keys, mentions, phrases

NAMES: dict[str, tuple[str, ...]] = {
    "rating": keys(
        """rating_star, rating_stars, star_rating, review_rating, review_score, review_star,
        review_stars, rating_value, rating_score, user_rating, customer_rating,
        n_star, n_stars, num_stars, stars, star, số sao, số sao đánh giá, sao đánh giá,
        đánh giá sao, sao, rating, ratings.overall, overall_rating, review_rating.rating_value,
        rating.value, điểm đánh giá, xếp hạng, mức đánh giá, mức độ hài lòng, rate, ratings,
        product_rating"""
    ),
    "text": keys(
        """review_content, review_text, review_body, comment_content, comment_text, comment_body,
        nội dung đánh giá, nội dung bình luận, nội dung nhận xét, chi tiết đánh giá, content,
        comment, body, review, nội dung, bình luận, nhận xét, text, display_text, sentence,
        review_comment, customer_review, buyer_comment, user_comment, cmt, comments, reviews,
        đánh giá, đánh giá của khách, đánh giá của khách hàng, cảm nhận, ý kiến, góp ý, feedback,
        content.text, comment.text, content.rendered, body_html, phản hồi"""
    ),
    "title": keys("review_title, tiêu đề đánh giá, tiêu đề, title, headline, summary, subject"),
    "posted_at": keys(
        """posted_at, comment_date_gmt, date_created_gmt, date_gmt, review_date, review_time,
        review_timestamp, reviewed_at, review_creation_date, ctime, create_time, created_at,
        create_at, created_time, created_date, create_date, created_on, created, date_created,
        creation_date, comment_date, comment_time, submit_time, submitted_at, ngày đánh giá,
        thời gian đánh giá, ngày bình luận, ngày nhận xét, ngày đăng, ngày tạo, thời gian tạo,
        ngày gửi, ngày viết, date_published, published_at, date_time, timestamp, dấu thời gian,
        ngày giờ, date, ngày, ngày tháng, time, thời gian, at, mtime, update_time, updated_at,
        modified_on, ngày cập nhật, created_at.$date"""
    ),
    "id": keys(
        """external_id, review_id, cmtid, comment_id, review_rate_id, rating_id, main_review_id,
        id_review, id_comment, feedback_id, mã đánh giá, id đánh giá, mã bình luận, mã nhận xét,
        metaobject_handle, id, uuid"""
    ),
    "product": keys(
        """product_name, product_title, tên sản phẩm, tên sp, item_name, item_title, name_product,
        product, sản phẩm, tên hàng, tên hàng hóa, mặt hàng, sp, product.name, product.title,
        product_items.name, product_info.product_name, products.product.product_name,
        item.item_title, item.name, item_reviewed.name, phone_name, tên điện thoại, điện thoại,
        tên máy, book_title, tên sách, item, model, product_handle, handle, product.handle,
        product_alias, product_slug"""
    ),
    "product_id": keys(
        """product_external_id, product_id, item_id, id_product, comment_post_id, mã sản phẩm,
        id sản phẩm, mã sp, product.id, product_info.product_id, product_items.itemid,
        item.item_id, pid, asin"""
    ),
    "sku": keys(
        """product_sku, sku, mã sku, sku sản phẩm, seller_sku, mã hàng, product.sku,
        products.product.product_ids.skus.sku"""
    ),
    "product_url": keys(
        """product_url, product_link, url_product, link_product, item_url, link sản phẩm,
        đường dẫn sản phẩm, products.product.product_url"""
    ),
    "author": keys(
        """author_name, reviewer_name, customer_name, buyer_name, comment_author, author_username,
        buyer_username, tên khách hàng, tên khách, tên người mua, tên người đánh giá,
        người đánh giá, người mua, người bình luận, người viết, người gửi, khách hàng, họ và tên,
        họ tên, tác giả, author, reviewer, display_name, reviewer_display_name, full_name,
        user_name, nickname, tên người dùng, người dùng, tên đăng nhập, tài khoản, user, customer,
        buyer, khách, created_by.full_name, created_by.name, user.display_name, user.name,
        user.username, review_user.name, customer.name, reviewer.display_name, name, tên"""
    ),
    "variant": keys(
        """variant, phân loại hàng, phân loại, phân loại sản phẩm, biến thể, phiên bản, variation,
        variant_name, variant_title, variation_name, product_variant, product_variation, sku_info,
        sku_specification, sku_name, product_items.model_name, product_option, product_options,
        options, product_attributes, màu sắc, kích cỡ"""
    ),
    "reply": keys(
        """reply, seller_reply, shop_reply, store_reply, owner_reply, merchant_reply, admin_reply,
        seller_response, shop_response, owner_response, public_reply, reply_content, reply_text,
        reply_body, reply_comment, comment_reply, phản hồi của shop, phản hồi của người bán,
        phản hồi từ shop, phản hồi người bán, phản hồi shop, phản hồi của cửa hàng, shop phản hồi,
        shop trả lời, người bán trả lời, nội dung phản hồi, nội dung trả lời, trả lời, phản hồi,
        response, cmt_reply.reply, comment_reply.reply, item_rating_reply.comment, reply.content,
        reply.text, reply.body, reply.comment, seller_reply.content, review_reply.comment,
        replies.review_content, replies.content, replies.text, replies.comment, replies"""
    ),
    "helpful": keys(
        """helpful_count, thank_count, like_count, likes, up_votes, votes_up, thumbs_up,
        helpful_votes, digg_count, lượt thích, số lượt thích, lượt hữu ích, hữu ích"""
    ),
    # A row with a parent and no stars answers the review with that id.
    "parent": keys("comment_parent, parent_comment_id, parent_review_id"),
}

# Every one of these that a file has is read, and the strictest wins.
STATUS_WORDS = keys(
    """status, state, review_status, comment_status, moderation_status, publish_status, curated,
    comment_approved, trạng thái, trạng thái đánh giá, trạng thái duyệt, trạng thái hiển thị,
    tình trạng duyệt, visibility"""
)
SHOWN_FLAGS = keys(
    """published, is_published, approved, is_approved, visible, is_visible, is_public, active,
    is_active, hiển thị, đã duyệt, duyệt, công khai"""
)
HIDDEN_FLAGS = keys(
    """hidden, is_hidden, is_hide, spam, is_spam, deleted, is_deleted, rejected, archived,
    unpublished, ẩn, đã ẩn, bị ẩn, đã xóa"""
)
NAMES["status"] = STATUS_WORDS + SHOWN_FLAGS + HIDDEN_FLAGS

# These mean stars only in a column that holds nothing else.
DOUBTFUL_RATINGS = keys(
    "score, điểm, điểm số, đánh giá, overall, sentiments, sentiment, point, points, vote, review"
)
LIKELY_RATINGS = keys("score, điểm, điểm số, đánh giá")  # of those, even with odd scores
# These name the product when their values repeat down the file, as a product's name does.
DOUBTFUL_PRODUCTS = keys("title, name, tên, tiêu đề")
DOUBTFUL_URLS = keys("url, link")
# More of the buyer's words, kept after the main text.
MORE_TEXT = keys("pros, cons, pros.pro, cons.con, ưu điểm, nhược điểm")
AUTHOR_IDS = keys(
    """user_id, customer_id, buyer_id, author_id, reviewer_id, mã khách hàng, email, địa chỉ email,
    email_address, reviewer_email, comment_author_email, số điện thoại, sđt"""
)
# These describe the file, not the review, and so are no part of a review's identity.
BOOKKEEPING = keys(
    """index, idx, stt, số thứ tự, tt, no, row, reason, row_number, line, unnamed: 0, unnamed: 0.1,
    level_0, page, trang, (sheet), crawled_at, crawl_time, crawl_date, scraped_at, scrape_date,
    collected_at, exported_at, timeline.current_date, web-scraper-order"""
)

# Words that give away a column with a longer name, such as a question on a form.
HINTS: dict[str, tuple[str, ...]] = {
    "rating": phrases("sao, star, stars, rating, rate, điểm, hài lòng, satisfied, đánh giá, score"),
    "text": phrases(
        """nhận xét, bình luận, cảm nhận, góp ý, ý kiến, đánh giá, nội dung, chia sẻ, trải nghiệm,
        cảm nghĩ, phản hồi, review, comment, comments, feedback, content, text, experience,
        thoughts, think, opinion, message, data"""
    ),
    "reply": phrases("reply, response, trả lời, phản hồi"),
    "author": phrases("tên của bạn, tên bạn, họ tên, họ và tên, tên khách, your name, username"),
    "product": phrases("sản phẩm, sp, mặt hàng, product, item"),
    "variant": phrases("phân loại, variant, variation"),
}
NOT_HINTS: dict[str, tuple[str, ...]] = {
    "rating": phrases("avg, average, trung bình, count, total, số lượng, lượt, seller, delivery"),
    "text": phrases("reply, response, trả lời, url, link, title, tiêu đề, người bán, seller"),
    "reply": phrases("khách, bạn, customer, your, date, time, ngày, thời gian, count, status"),
    "variant": phrases("id, cảm xúc"),
    "product": phrases(
        """id, mã, url, link, image, images, ảnh, hình, category, type, loại, nhóm, danh mục, brand,
        hiệu, price, giá, description, mô tả, quality, chất lượng, rating, đánh giá, nhận xét,
        hài lòng, thế nào, giới thiệu, recommend, variant, variation, option, options, color, size,
        attributes, status, tình trạng, trạng thái, seller, shop"""
    ),
    "posted_at": phrases(
        """purchase, purchased, bought, order, delivery, delivered, shipped, reply, replied, crawl,
        crawled, scrape, scraped, collected, export, exported, birth, birthday, joined, current,
        mua, giao, đặt, nhận hàng, sinh, trả lời, phản hồi, xuất, thu thập, used, dùng"""
    ),
}
WHICH_PRODUCT = phrases("tên, name, title, nào, gì, đã mua, which, what, purchased, bought")
OVERALL = phrases("overall, chung, tổng thể, tổng quan, mấy sao, bao nhiêu sao")

# Keys of a JSON object that hold its reviews, and keys of a review that hold answers to it.
REVIEW_LISTS = keys("reviews, ratings, comments, product_reviews, item_comment_list, đánh giá")
REPLY_LISTS = keys("replies, reply, comments, children, sub_comments, answers")
# In a list of answers, an item with one of these keys is the seller's only with this value.
SELLER_MARKS = {"commentator": "seller"}


@dataclass(frozen=True)
class Source:
    """A platform, known by any one of its `signatures`: a set of columns that only it writes."""

    name: str
    signatures: tuple[str, ...] = ()
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # tried before NAMES
    statuses: dict[str, str] = field(default_factory=dict)
    html: bool = False
    real_ids: bool = False  # ids are ids even when they run 1, 2, 3

    def names_for(self, part: str) -> tuple[str, ...]:
        return self.names.get(part, ()) + NAMES.get(part, ())


KEY_COLUMN = "source_key"
KHENCHE = Source(
    "khenche",
    ("source, source_key, product, text",),
    names={"source": keys("source"), "key": keys(KEY_COLUMN)},
)
UNKNOWN = Source("file")
SOURCES = (
    KHENCHE,
    Source(
        "shopee",
        ("cmtid", "rating_star", "author_username"),
        # Shopee numbers the states of visible reviews, and marks hidden ones apart.
        names={"variant": keys("model_name")},
        statuses={"1": "published", "2": "published"},
    ),
    Source("lazada", ("review_rate_id", "review_content, buyer_name")),
    Source("tiki", ("thank_count", "spid"), names={"reply": keys("comments.content")}),
    Source("tiktok", ("sku_specification", "main_review_id")),
    Source(
        "woocommerce",
        ("comment_post_id", "date_created_gmt, reviewer"),
        html=True,
        real_ids=True,
    ),
    Source("judgeme", ("reviewer_name, product_handle", "curated")),
    Source("shopify", ("product_handle, state, author",)),
    Source("loox", ("handle, nickname, review",)),
    Source(
        "yotpo",
        ("review_score, review_content, display_name", "review_score, reviewer_display_name"),
        names={"reply": keys("comment_content")},
    ),
    Source("google", ("ratings.overall",)),
)

ANNOTATION = re.compile(r"[(\[（][^)\]）]*[)\]）]|/\s*\d+\s*$")
WRAPPER = re.compile(r"^(review|node|data|attributes|fields|_source)\.", re.IGNORECASE)
NESTED = re.compile(r"\w+(\.\w+)+")
KNOWN = frozenset(DOUBTFUL_RATINGS + AUTHOR_IDS + BOOKKEEPING).union(*NAMES.values())


@lru_cache(maxsize=4096)
def column_key(header: str) -> str:
    """The key to look a header up by: `Số sao (1-5)` is `Số sao`, `review.text` is `text`."""
    header = header[:300]
    for spelling in (header, ANNOTATION.sub("", header), WRAPPER.sub("", header)):
        if key(spelling) in KNOWN:
            return key(spelling)
    return key(header)


def is_named(header: str, part: str) -> bool:
    return column_key(header) in NAMES[part]


def hints_at(header: str, part: str) -> bool:
    return (
        not NESTED.fullmatch(header)
        and mentions(header, HINTS[part])
        and not mentions(header, NOT_HINTS.get(part, ()))
    )


def detect_source(headers: list[str]) -> Source:
    present = {column_key(header) for header in headers}
    for source in SOURCES:
        if any(present.issuperset(keys(signature)) for signature in source.signatures):
            return source
    return UNKNOWN
