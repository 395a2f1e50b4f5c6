from django.urls import include, path

app_name = "dashboard"
urlpatterns = [
    path("", include("reviews.dashboard.analytics.urls")),
    path("", include("reviews.dashboard.findings.urls")),
    path("", include("reviews.dashboard.inbox.urls")),
    path("", include("reviews.dashboard.transfer.urls")),
    path("", include("reviews.dashboard.tagging.urls")),
    path("", include("reviews.dashboard.accounts.urls")),
    path("", include("reviews.dashboard.keys.urls")),
]
