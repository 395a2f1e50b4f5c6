import logging

from celery import shared_task

from reviews.catalog.models import Shop

logger = logging.getLogger(__name__)


@shared_task
def watch_shops() -> None:
    """Update every shop's alerts, and send the mail that is due."""
    # Here, so that only a process that runs the task pays for importing SciPy.
    from reviews.insights import digest, mail
    from reviews.insights.alerts import watching

    for shop in Shop.objects.order_by("pk"):
        for step in (watching.evaluate, mail.send_alerts, digest.send_if_due):
            try:
                step(shop)
            except Exception:  # one shop's bad address must not silence the others
                logger.exception("%s failed for %s, and will run again.", step.__name__, shop.slug)
