"""XML in which each review is a `<review>` element, as in Google's product review feed."""

from collections.abc import Iterator
from typing import Any, TextIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from reviews.transfer.errors import TransferError
from reviews.transfer.reading.records import Record, check_nesting, flatten


def read_xml(text: TextIO) -> Iterator[Record]:
    around: list[Element] = []
    review: Element | None = None
    number = 0
    try:
        for event, element in iterparse(text, events=("start", "end")):
            if event == "start":
                around.append(element)
                check_nesting(len(around))
                if review is None and _name(element).lower() == "review":
                    review = element
                continue
            around.pop()
            if review is not None and element is review:
                number += 1
                value = _value(review)
                yield Record(number, flatten(value if isinstance(value, dict) else {"text": value}))
                review = None
            if review is None and around:
                around[-1].remove(element)
    except DefusedXmlException as error:
        raise TransferError(_("The XML declares entities, which are not accepted.")) from error
    except ParseError as error:
        raise TransferError(
            _("The XML is broken or cut short: %(detail)s") % {"detail": error}
        ) from error


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element) -> dict[str, Any] | str:
    if len(element) and not (element.text or "").strip():
        children: dict[str, list[Any]] = {}
        for child in element:
            children.setdefault(_name(child), []).append(_value(child))
        return children
    text = "".join(element.itertext()).strip()
    if text and (scale := element.get("max")):
        return f"{text}/{scale}"
    return text
