from django.urls import path

from reviews.dashboard.tagging import corrections, jobs

urlpatterns = [
    path("tags/", corrections.queue, name="tags"),
    path("tags/next/", corrections.next_review, name="correct_next"),
    path("tags/<int:review>/", corrections.correct, name="correct"),
    path("tags/corrections.jsonl", corrections.export, name="corrections_export"),
    path("tags/jobs/", jobs.retag, name="retag"),
    path("tags/jobs/<int:job>/", jobs.follow, name="retag_job"),
]
