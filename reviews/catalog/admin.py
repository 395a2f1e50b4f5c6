"""Shops, people and products in the Django admin. Whatever touches counts takes the write path."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401  # it must register Group first
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from reviews.catalog import shops
from reviews.catalog.models import Category, Member, Product, Shop

admin.site.site_header = admin.site.site_title = "Khenche"
admin.site.unregister(Group)  # roles in a shop decide who may do what


class SiteAdmin(admin.ModelAdmin):
    """For the site's admins alone, since every list spans all shops. Read-only unless told."""

    can_write = False
    actions = None
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.can_write and request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.can_write and request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # Django would load every review that depends on the row


def link(url: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url, text)


class MemberInline(admin.TabularInline):
    model = Member
    autocomplete_fields = ("user",)
    extra = 0


@admin.register(Shop)
class ShopAdmin(SiteAdmin):
    can_write = True
    list_display = ("name", "slug", "is_public", "dashboard")
    search_fields = ("name", "slug")
    ordering = ("slug",)
    fields = ("name", "slug", "is_public", "needs_approval", "time_zone")
    inlines = (MemberInline,)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("slug",) if obj else ()

    def save_model(self, request: HttpRequest, obj: Shop, form: forms.Form, change: bool) -> None:
        if change:
            obj.save(update_fields=["name", "is_public", "needs_approval"])
            shops.set_time_zone(obj, obj.time_zone)
        else:
            obj.save()
            shops.create_category(obj, shops.DEFAULT_CATEGORY, is_default=True)

    @admin.display(description=_("Dashboard"))
    def dashboard(self, shop: Shop) -> str:
        return link(reverse("dashboard:overview", args=[shop.slug]), _("Dashboard"))


@admin.register(Category)
class CategoryAdmin(SiteAdmin):
    list_display = ("name", "shop", "serving")
    list_select_related = ("shop", "bundle")
    fields = ("name", "slug", "shop", "is_default", "serving")
    search_fields = ("name", "shop__name", "shop__slug")
    ordering = ("shop", "pk")

    @admin.display(description=_("model"))
    def serving(self, category: Category) -> str:
        url = reverse("admin:category_model", args=[category.pk])
        return link(url, category.bundle or _("No model"))


@admin.register(Product)
class ProductAdmin(SiteAdmin):
    """Each shop's settings rename, merge and delete products."""

    list_display = ("name", "shop", "category", "sku")
    list_select_related = ("shop", "category")
    list_filter = ("shop",)
    search_fields = ("name", "sku", "external_id")
    sortable_by = ()
