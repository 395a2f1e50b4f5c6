from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

# Each section's path under /dashboard/<shop>/, its name, and whether a viewer may open it.
SECTIONS = (
    ("", _("Overview"), True),
    ("products/", _("Products"), True),
    ("reviews/", _("Reviews"), True),
    ("alerts/", _("Alerts"), True),
    ("imports/", _("Import"), False),
    ("tags/", _("Tags"), False),
    ("settings/", _("Settings"), False),
)


@register.simple_tag(takes_context=True)
def dashboard_sections(context: template.RequestContext) -> list[dict[str, Any]]:
    request = context["request"]
    root = f"/dashboard/{request.shop.slug}/"
    first = request.path.removeprefix(root).partition("/")[0] + "/"
    first = "reviews/" if first == "export/" else first  # it exports the list of reviews
    current = first if any(path == first for path, *_rest in SECTIONS) else ""
    return [
        {"url": root + path, "label": label, "is_current": path == current}
        for path, label, for_viewers in SECTIONS
        if for_viewers or request.can_edit
    ]
