from django.urls import path

from reviews.dashboard.keys import views

urlpatterns = [
    path("settings/keys/", views.listing, name="keys"),
    path("settings/keys/<int:key>/revoke/", views.revoke, name="revoke_key"),
]
