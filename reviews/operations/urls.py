from django.urls import path

from reviews.operations import views

urlpatterns = [
    path("healthz", views.alive),
    path("readyz", views.ready),
    path("metrics", views.metrics),
    path("status/", views.status, name="status"),
]
