from django.urls import path

from reviews.dashboard.findings import alerts, fix_first, words

urlpatterns = [
    path("fix-first/", fix_first.fix_first, name="fix_first"),
    path("words/", words.words, name="words"),
    path("words/reviews/", words.theme_reviews, name="theme_reviews"),
    path("alerts/", alerts.alerts, name="alerts"),
    path("alerts/check/", alerts.check, name="check_alerts"),
    path("alerts/mail/", alerts.choose_mail, name="alert_mail"),
    path("alerts/<int:alert>/acknowledge/", alerts.acknowledge, name="acknowledge_alert"),
]
