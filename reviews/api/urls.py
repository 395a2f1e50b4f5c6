from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, include, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView

from reviews.api.errors import Refusal
from reviews.api.gate import gate
from reviews.api.v1 import api


@csrf_exempt
def unknown_path(request: HttpRequest) -> HttpResponse:
    raise Refusal(404, "path", "There is no such path. None ends in a slash; see /api/v1/docs.")


_patterns, _namespace, _ = api.urls
for _pattern in _patterns:
    assert isinstance(_pattern, URLPattern)
    _pattern.callback = gate(_pattern.callback)

urlpatterns = [
    re_path(r"^(?:v1/?|v1/docs/)?\Z", RedirectView.as_view(pattern_name="api:openapi-view")),
    path("v1/", include((_patterns, _namespace), namespace="api")),
    re_path(r"", gate(unknown_path)),
]
