"""Every refusal is JSON of one shape, and names the field at fault."""

from collections.abc import Iterator
from contextlib import contextmanager

import ninja.errors
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from pydantic import BaseModel, Field

MOST_PROBLEMS = 100


class Problem(BaseModel):
    field: str = Field(examples=["items.3.rating"])
    message: str


class Errors(BaseModel):
    errors: list[Problem]


class Refusal(Exception):
    def __init__(self, status: int, field: str, message: str) -> None:
        super().__init__(message)
        self.status, self.field, self.message = status, field, message

    def response(self) -> JsonResponse:
        return _response(self.status, [(self.field, self.message)])


@contextmanager
def fields_under(prefix: str) -> Iterator[None]:
    """Say where in the body a ValidationError arose: `rating` becomes `items.3.rating`."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError({prefix + k: v for k, v in error.message_dict.items()}) from error


def install(api: NinjaAPI) -> None:
    @api.exception_handler(Refusal)
    def refused(request: HttpRequest, error: Refusal) -> HttpResponse:
        return error.response()

    @api.exception_handler(ninja.errors.ValidationError)
    def malformed(request: HttpRequest, error: ninja.errors.ValidationError) -> HttpResponse:
        return _response(422, [(_field(item["loc"]), item["msg"]) for item in error.errors])

    @api.exception_handler(ValidationError)
    def unstorable(request: HttpRequest, error: ValidationError) -> HttpResponse:
        return _response(422, [(k, " ".join(v)) for k, v in error.message_dict.items()])

    @api.exception_handler(ninja.errors.HttpError)
    def unreadable(request: HttpRequest, error: ninja.errors.HttpError) -> HttpResponse:
        return _response(400, [("body", f"The body is not JSON in UTF-8: {error.__cause__}")])

    @api.exception_handler(SuspiciousOperation)
    def overlong(request: HttpRequest, error: SuspiciousOperation) -> HttpResponse:
        return _response(400, [("query", "The query has too many parameters.")])


def _field(location: tuple[str | int, ...]) -> str:
    """From ninja's (place, the view's argument, steps into it...)."""
    place, *steps = location
    if place == "body":
        return ".".join(map(str, steps[1:])) or "body"
    return next((step for step in reversed(steps) if isinstance(step, str)), str(place))


def _response(status: int, problems: list[tuple[str, str]]) -> JsonResponse:
    errors = [{"field": field, "message": message} for field, message in problems[:MOST_PROBLEMS]]
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JsonResponse({"errors": errors}, status=status, headers=headers)
