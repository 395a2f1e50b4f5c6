"""Tags reviews a batch at a time. Celery, the embedded worker and commands all come here."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.db import Error as DatabaseFault

from nlp import Tagger, TaggerError
from reviews.catalog import queue, tags
from reviews.catalog.models import Bundle, Shop
from reviews.catalog.tags import Prediction, Subject
from reviews.tagging import loading

logger = logging.getLogger(__name__)

BATCH_SIZE = 500
# A model that fails on this is itself at fault, and not the review.
PLAIN_TEXT = "Sản phẩm tốt."


@dataclass
class Outcome:
    failed: int = 0  # set aside with an error
    left: list[int] = field(default_factory=list)  # untouched: their model cannot be used
    error: str = ""  # why not


def tag_reviews(review_ids: Sequence[int]) -> Outcome:
    """Tag each review with its category's model, and store the spans."""
    groups: dict[tuple[int, int | None], list[Subject]] = defaultdict(list)
    for subject in tags.read_subjects(review_ids):
        groups[subject.shop_id, subject.bundle_id].append(subject)
    outcome = Outcome()
    for (shop_id, bundle_id), subjects in groups.items():
        try:
            predictions = _predict_with(bundle_id, subjects)
        except TaggerError as error:
            outcome.left += [subject.review_id for subject in subjects]
            outcome.error = str(error)
            continue
        if shop := Shop.objects.filter(pk=shop_id).first():
            tags.save_predictions(shop, predictions)
        outcome.failed += sum(bool(prediction.error) for prediction in predictions)
    return outcome


def _predict_with(bundle_id: int | None, subjects: Sequence[Subject]) -> list[Prediction]:
    if bundle_id is None:
        return [Prediction(subject, ()) for subject in subjects]
    if message := loading.recent_failures().get(bundle_id):
        raise TaggerError(message)
    bundle = Bundle.objects.select_related("failure").defer("scores").get(pk=bundle_id)
    try:
        predictions = predict(loading.tagger_for(bundle), subjects)
    except DatabaseFault:
        raise
    except Exception as error:
        loading.note_failure(bundle, error)
        raise TaggerError(loading.recent_failures()[bundle_id]) from error
    loading.note_success(bundle)
    return predictions


def predict(tagger: Tagger, subjects: Sequence[Subject]) -> list[Prediction]:
    """Where a batch fails, halve it until the review at fault stands alone with its error."""
    try:
        found = tagger.tag([subject.text for subject in subjects])
    except Exception as error:
        tagger.tag([PLAIN_TEXT])
        if len(subjects) == 1:
            logger.exception("Review %s could not be tagged.", subjects[0].review_id)
            return [Prediction(subjects[0], (), f"{type(error).__name__}: {error}")]
        half = len(subjects) // 2
        return predict(tagger, subjects[:half]) + predict(tagger, subjects[half:])
    return [Prediction(*pair) for pair in zip(subjects, found, strict=True)]


def tag_next_batch() -> int:
    """Returns how many reviews it took from the queue."""
    if review_ids := queue.claim(BATCH_SIZE, skip_bundles=list(loading.recent_failures())):
        tag_reviews(review_ids)
    return len(review_ids)


def finish(shop: Shop, advance: Callable[[int], None] = lambda done: None) -> None:
    """Return once none of the shop's reviews waits, working beside any workers.

    Raises TaggerError if a model cannot be used. Its reviews then stay in the queue.
    """
    # Last come the reviews that others have claimed: their worker may be dead.
    for even_if_claimed in (False, True):
        while review_ids := queue.claim(BATCH_SIZE, shop=shop, even_if_claimed=even_if_claimed):
            if error := tag_reviews(review_ids).error:
                raise TaggerError(error)
            advance(len(review_ids))
