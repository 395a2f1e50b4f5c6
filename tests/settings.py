"""The real settings, in a throwaway home, on a database that is never the developer's own."""

import atexit
import os
import shutil
import tempfile

for _name in list(os.environ):
    if _name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL") or (
        _name.startswith("KHENCHE_") and not _name.startswith("KHENCHE_TEST_")
    ):
        del os.environ[_name]
os.environ["KHENCHE_HOME"] = tempfile.mkdtemp(prefix="khenche-test-")
atexit.register(shutil.rmtree, os.environ["KHENCHE_HOME"], ignore_errors=True)

from reviews.config.settings import *  # noqa: E402, F403
from reviews.config.settings import DATABASES, KHENCHE_HOME, environment  # noqa: E402

if os.environ.get("KHENCHE_TEST_DATABASE") == "postgresql":
    # The port is filled in once the throwaway server is up.
    DATABASES["default"] = environment.database("postgres://postgres@127.0.0.1:1/postgres")
    DATABASES["default"]["CONN_MAX_AGE"] = 0
else:
    # A file, so that the live server's threads share it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": KHENCHE_HOME / "test.sqlite3"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or every test client would list all the static files
