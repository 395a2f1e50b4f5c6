from django.urls import path

from reviews.dashboard.inbox import views

urlpatterns = [
    path("reviews/", views.reviews, name="reviews"),
    path("reviews/moderate/", views.moderate, name="moderate"),
    path("reviews/<int:review>/reply/", views.reply, name="reply"),
]
