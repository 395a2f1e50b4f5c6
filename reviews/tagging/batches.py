"""Tags reviews a batch at a time. Celery, the embedded worker and commands all come here."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence

from nlp import Tagger
from reviews.catalog import queue, tags
from reviews.catalog.models import Bundle, Shop
from reviews.catalog.tags import Prediction, Subject
from reviews.tagging.loading import tagger_for

logger = logging.getLogger(__name__)

BATCH_SIZE = 500


def tag_reviews(review_ids: Sequence[int]) -> None:
    """Tag each review with its category's model, and store the spans."""
    groups: dict[tuple[int, int | None], list[Subject]] = defaultdict(list)
    for subject in tags.read_subjects(review_ids):
        groups[subject.shop_id, subject.bundle_id].append(subject)
    for (shop_id, bundle_id), subjects in groups.items():
        if bundle_id is None:
            predictions = [Prediction(subject, ()) for subject in subjects]
        else:
            predictions = predict(tagger_for(Bundle.objects.get(pk=bundle_id)), subjects)
        tags.save_predictions(Shop.objects.get(pk=shop_id), predictions)


def predict(tagger: Tagger, subjects: Sequence[Subject]) -> list[Prediction]:
    """Where a batch fails, halve it until the review at fault stands alone with its error."""
    try:
        found = tagger.tag([subject.text for subject in subjects])
    except Exception as error:
        if len(subjects) == 1:
            logger.exception("Review %s could not be tagged.", subjects[0].review_id)
            return [Prediction(subjects[0], (), f"{type(error).__name__}: {error}")]
        half = len(subjects) // 2
        return predict(tagger, subjects[:half]) + predict(tagger, subjects[half:])
    return [Prediction(*pair) for pair in zip(subjects, found, strict=True)]


def tag_next_batch() -> int:
    """Returns how many reviews it took from the queue."""
    review_ids = queue.claim(BATCH_SIZE)
    tag_reviews(review_ids)
    return len(review_ids)


def finish(shop: Shop, advance: Callable[[int], None] = lambda done: None) -> None:
    """Return once none of the shop's reviews waits, working beside any workers."""
    # Last come the reviews that others have claimed: their worker may be dead.
    for even_if_claimed in (False, True):
        while review_ids := queue.claim(BATCH_SIZE, shop=shop, even_if_claimed=even_if_claimed):
            tag_reviews(review_ids)
            advance(len(review_ids))
