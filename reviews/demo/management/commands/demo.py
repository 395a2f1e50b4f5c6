import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandError

from reviews.catalog import queue
from reviews.catalog.management.base import progress
from reviews.catalog.models import Member, Role, Shop
from reviews.demo.loading import SLUG, create_sample_shop
from reviews.operations.management.commands import serve
from reviews.tagging import batches

USERNAME = "demo"


class Command(serve.Command):
    help = "Load the sample shop if it is not there yet, and serve it."

    def announce(self, address: str) -> None:
        shop = Shop.objects.filter(slug=SLUG).first() or create_sample_shop()
        if not shop.is_sample:
            raise CommandError(f"The shop {SLUG!r} is not the sample. Use another KHENCHE_HOME.")
        with progress("Tagging", queue.backlog(shop)) as advance:
            batches.finish(shop, advance)
        from reviews.insights.alerts.watching import evaluate  # it loads SciPy, which is slow

        evaluate(shop)  # so that the sample alert is on the first page seen
        self.stdout.write(
            f"Shoppers:  {address}/shops/{SLUG}/\n"
            f"Dashboard: {address}/dashboard/{SLUG}/\n"
            f"Username:  {USERNAME}\n"
            f"Password:  {self.login_for(shop)}"
        )

    def login_for(self, shop: Shop) -> str:
        """The password, which is kept in a private file so that every run can print it."""
        path = settings.KHENCHE_HOME / "demo-password"
        user = User.objects.filter(username=USERNAME).first()
        if user is None:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(12))
            # On a new installation, the demo's account is also the admin's.
            first = not User.objects.exists()
            user = User.objects.create_user(
                USERNAME, password=path.read_text(), is_staff=first, is_superuser=first
            )
        Member.objects.get_or_create({"role": Role.OWNER}, shop=shop, user=user)
        if path.exists() and user.check_password(path.read_text()):
            return path.read_text()
        return "(the one that you chose)"
