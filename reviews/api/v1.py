"""Version 1 of the API, and its reference page."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from ninja.renderers import BaseRenderer
from pydantic_core import to_json

from reviews.api import errors, jobs, parameters, products, summaries, tagging, writing

DESCRIPTION = f"""\
Send a shop's key as `Authorization: Bearer KEY`. Owners create keys in the dashboard's settings.
A public shop's products, aspects and reviews can be read without one, as shoppers see them.

A refusal is `{{"errors": [{{"field", "message"}}]}}`.

Limits: {settings.KHENCHE_API_RATE:,} requests a minute for each key or address, in each web
process; {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes a body; {parameters.MOST_ON_A_PAGE} items a
page; {writing.MOST_IN_BULK:,} reviews a bulk upsert; {tagging.MOST_TEXTS} texts and
{tagging.MOST_CHARACTERS:,} characters a call to tag.
"""


class Renderer(BaseRenderer):
    """Quicker than the standard library's, and leaves Vietnamese readable."""

    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data)


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        # Without validatorUrl, Swagger UI would show a badge from its makers' server.
        options = {"url": self.get_openapi_url(api, kwargs), "validatorUrl": None}
        return render(request, "api/reference.html", {"options": options})


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        """Generated clients name their methods after these, so leave our modules out."""
        return operation.view_func.__name__

    def get_openapi_schema(self, **kwargs: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**kwargs)
        refusal = errors.Errors.model_json_schema(ref_template=REF_TEMPLATE)
        schema["components"]["schemas"] |= refusal.pop("$defs") | {"Errors": refusal}
        return schema


api = Api(
    title="Khenche API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    renderer=Renderer(),
    docs=Reference(),
)
errors.install(api)
# The router in `writing` also holds the reads of reviews, so that both share their paths.
for module in (products, writing, summaries, tagging, jobs):
    api.add_router("/shops/{slug:shop}", module.router)
