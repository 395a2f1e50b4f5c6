"""Tags text that is not stored."""

import logging
from typing import Annotated, Any

from ninja import Path, Router
from pydantic import BaseModel, Field

from nlp import TaggerError
from reviews.api.access import READ
from reviews.api.errors import Refusal
from reviews.api.gate import ApiRequest
from reviews.api.parameters import Body, Text, category_of
from reviews.api.reading import Label
from reviews.catalog.inputs import MAX_TEXT_LENGTH
from reviews.tagging.loading import light_tagger_for

logger = logging.getLogger(__name__)
router = Router(tags=["Tagging"])

MOST_TEXTS = 500
MOST_CHARACTERS = 200_000


class Texts(Body):
    texts: list[Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]] = Field(
        max_length=MOST_TEXTS, examples=[["Pin rất trâu nhưng loa hơi nhỏ."]]
    )
    category: Text = Field("", description="Picks the model. The shop's default one if empty.")


class TaggedText(BaseModel):
    text: str
    labels: list[Label] = Field(description="Offsets count code points of the text as it was sent.")
    confidences: list[float] = Field(description="One for each label, from 0 to 1.")


class TaggedTexts(BaseModel):
    model: str
    items: list[TaggedText]


@router.post("/tag", response=TaggedTexts, **READ)
def tag_texts(request: ApiRequest, shop: Path[str], body: Texts) -> Any:
    """Stores nothing, so a read key will do."""
    if sum(map(len, body.texts)) > MOST_CHARACTERS:
        raise Refusal(413, "texts", f"The limit is {MOST_CHARACTERS:,} characters in all.")
    bundle = category_of(request.auth, body.category).bundle
    if bundle is None:
        raise Refusal(422, "category", "No model serves this category.")
    try:
        tagger = light_tagger_for(bundle)
    except TaggerError as error:
        logger.warning("The API cannot tag with %s: %s", bundle, error)
        message = "This category's model cannot run in the web server. Store reviews to tag them."
        raise Refusal(409, "category", message) from error
    items = [
        TaggedText(
            text=text,
            labels=[(span.start, span.end, span.label) for span in spans],
            confidences=[round(span.confidence, 3) for span in spans],
        )
        for text, spans in zip(body.texts, tagger.tag(body.texts), strict=True)
    ]
    return TaggedTexts(model=str(bundle), items=items)
