from django.urls import path

from reviews.dashboard.transfer import downloads, views

urlpatterns = [
    path("imports/", views.imports, name="imports"),
    path("imports/upload/", views.upload, name="import_upload"),
    path("imports/<int:pk>/", views.detail, name="import"),
    path("imports/<int:pk>/discard/", views.discard, name="import_discard"),
    path("imports/<int:pk>/undo/", views.undo, name="import_undo"),
    path("imports/<int:pk>/rejected.csv", downloads.rejected_rows, name="import_rejected"),
    path("export/", downloads.export, name="export"),
    path("settings/backup/", downloads.backup, name="backup"),
]
