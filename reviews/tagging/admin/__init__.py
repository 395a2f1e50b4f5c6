from reviews.tagging.admin import fine_tuning, jobs, registry, reviews

__all__ = ["fine_tuning", "jobs", "registry", "reviews"]
