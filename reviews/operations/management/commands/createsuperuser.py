from django.contrib.auth.management.commands import createsuperuser

from reviews.catalog.management.base import StoreCommand


class Command(StoreCommand, createsuperuser.Command):
    """Django's command, on a database that may not have been prepared yet."""

    help = "Create an admin of the whole site."
    requires_migrations_checks = False
