from django.urls import path

from reviews.dashboard.analytics import views

urlpatterns = [
    path("", views.overview, name="overview"),
    path("products/", views.products, name="products"),
    path("products/<slug:product>/", views.product, name="product"),
    path("compare/", views.compare, name="compare"),
]
