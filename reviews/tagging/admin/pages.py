"""What the admin's own pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path

View = Callable[..., HttpResponse]


def route(pattern: str, view: View, name: str) -> URLPattern:
    """A page for the site's admins. Django's own gate would let in any staff account."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **kwargs)

    return path(pattern, admin.site.admin_view(guarded), name=name)


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    context |= {"title": title, "subtitle": None, **admin.site.each_context(request)}
    return render(request, f"admin/tagging/{template}.html", context)
