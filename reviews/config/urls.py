from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("reviews.dashboard.accounts.site_urls")),
    path("", include("reviews.operations.urls")),
    path("dashboard/<slug:shop>/", include("reviews.dashboard.urls")),
    path("shops/<slug:shop>/", include("reviews.storefront.urls")),
    path("api/", include("reviews.api.urls")),
    path("admin/", admin.site.urls),
    path("i18n/", include("django.conf.urls.i18n")),
]
