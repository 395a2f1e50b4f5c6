import json
from argparse import ArgumentParser
from typing import Any

from reviews.catalog.management.base import StoreCommand, get_shop
from reviews.insights import mail
from reviews.insights.models import Alert


class Command(StoreCommand):
    help = "Look for rising complaints now, and list the current alerts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", required=True, metavar="SLUG")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        from reviews.insights.alerts import watching  # `khenche --help` has no use for SciPy

        shop = get_shop(options["shop"])
        watching.evaluate(shop)
        if unsettled := watching.unsettled_products(shop):
            self.note(f"Products left as they were until their tags are ready: {len(unsettled)}.")
        alerts = list(Alert.objects.current(shop))
        if options["json"]:
            self.stdout.write(json.dumps([_as_data(alert) for alert in alerts], ensure_ascii=False))
        elif alerts:
            self.stdout.write("\n".join(map(_as_line, alerts)))
        else:
            self.note("No alerts.")
        try:
            mail.send_alerts(shop)
        except OSError as error:  # SMTP's errors too
            self.note(f"The e-mail was not sent, and will be tried again: {error}")


def _as_data(alert: Alert) -> dict[str, Any]:
    return {
        "id": alert.pk,
        "product": alert.product.name,
        "product_slug": alert.product.slug,
        "aspect": alert.aspect,
        "start": alert.start.isoformat(),
        "end": alert.end.isoformat(),
        "complaints": alert.recent.hits,
        "reviews": alert.recent.total,
        "earlier_complaints": alert.usual.hits,
        "earlier_reviews": alert.usual.total,
        "raised_at": alert.raised_at.isoformat(timespec="seconds"),
        "acknowledged": alert.acknowledged_at is not None,
    }


def _as_line(alert: Alert) -> str:
    recent, usual = alert.recent, alert.usual
    return (
        f"{alert}: blamed in {recent.hits} of {recent.total} reviews since {alert.start}"
        f" ({recent.percent:.0f}%), against {usual.percent:.0f}% before."
        + (" Acknowledged." if alert.acknowledged_at else "")
    )
