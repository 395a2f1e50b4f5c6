from django.urls import include, path

from reviews.dashboard.accounts import categories, people, products, shop, widget

_settings = [
    path("", shop.start, name="settings"),
    path("widget/", widget.snippets, name="widget"),
    path("people/", people.people, name="people"),
    path("people/<int:member>/role/", people.change_role, name="change_role"),
    path("people/<int:member>/remove/", people.remove_member, name="remove_member"),
    path("people/<int:member>/password/", people.password_link, name="password_link"),
    path(
        "people/invitations/<int:invitation>/withdraw/",
        people.withdraw_invitation,
        name="withdraw_invitation",
    ),
    path("products/", products.listing, name="manage_products"),
    path("products/new/", products.edit, name="new_product"),
    path("products/categorise/", products.categorise, name="categorise_products"),
    path("products/merge/", products.merge, name="merge_products"),
    path("products/delete/", products.delete, name="delete_products"),
    path("products/<slug:product>/edit/", products.edit, name="edit_product"),
    path("categories/", categories.categories, name="categories"),
    path("categories/<int:category>/rename/", categories.rename_category, name="rename_category"),
    path("categories/<int:category>/default/", categories.make_default, name="default_category"),
    path("categories/<int:category>/delete/", categories.delete_category, name="delete_category"),
]
urlpatterns = [path("settings/", include(_settings))]
