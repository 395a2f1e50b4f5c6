"""Every setting comes from the environment; docs/configuration.md lists them."""

from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path

from csp.constants import NONE, SELF

from reviews.config import environment
from reviews.config.environment import env, read

PACKAGE_DIR = Path(__file__).resolve().parent.parent
# The wheel carries templates/ and static/ inside the package; a checkout keeps them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

KHENCHE_HOME = read("KHENCHE_HOME", Path, "~/.khenche").expanduser().resolve()
KHENCHE_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
KHENCHE_DEVICE = read("KHENCHE_DEVICE", environment.one_of("auto", "cpu", "cuda"), "auto")
KHENCHE_THREADS = read("KHENCHE_THREADS", environment.positive, "1")
KHENCHE_METRICS_TOKEN = env.str("KHENCHE_METRICS_TOKEN", "")
KHENCHE_API_RATE = read("KHENCHE_API_RATE", environment.positive, "10000")  # requests a minute
KHENCHE_TRUSTED_PROXIES = read(
    "KHENCHE_TRUSTED_PROXIES",
    lambda value: [ip_network(network.strip()) for network in value.split(",")],
    "127.0.0.0/8,::1",
)
_site = read("KHENCHE_URL", environment.site_address, "http://127.0.0.1:8000")
KHENCHE_URL = _site.geturl()

DEBUG = env.bool("KHENCHE_DEBUG", False)
SECRET_KEY = env.str("KHENCHE_SECRET_KEY", "") or environment.stored_secret_key(KHENCHE_HOME)
ALLOWED_HOSTS = [str(_site.hostname), "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [KHENCHE_URL]

if _site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^readyz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two would bind the shop's other sites, which are not Khenche's to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

INSTALLED_APPS = [
    "reviews.catalog",
    "reviews.tagging",
    "reviews.transfer",
    "reviews.insights",
    "reviews.dashboard",
    "reviews.storefront",
    "reviews.api",
    "reviews.operations",
    "reviews.demo",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "axes",
    "ninja",  # its static files, so that the API's reference needs no CDN
]

MIDDLEWARE = [
    "reviews.config.middleware.client_address",
    "django.middleware.security.SecurityMiddleware",
    # Ahead of WhiteNoise, so that static files are compressed with no collectstatic step.
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "reviews.config.urls"
WSGI_APPLICATION = "reviews.config.wsgi.application"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_plotly = find_spec("plotly")
assert _plotly and _plotly.origin
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static", ("plotly", Path(_plotly.origin).parent / "package_data")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

DATABASES = {
    "default": read("DATABASE_URL", environment.database, "")
    if env.str("DATABASE_URL", "")
    else environment.embedded_database(KHENCHE_HOME)
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# In each process's own memory. The API's counters are kept apart, since callers can fill them.
_memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
CACHES = {
    "default": _memory,
    "api": _memory | {"LOCATION": "api", "OPTIONS": {"MAX_ENTRIES": 50_000}},
}

REDIS_URL = read("REDIS_URL", environment.broker_address, "")
# Tasks take no arguments: each asks the database what is left to do.
# These run when woken, and in a sweep every few seconds.
QUEUE_TASKS = [
    "reviews.tagging.tasks.tag_waiting",
    "reviews.tagging.tasks.retag",
    "reviews.tagging.tasks.fine_tune",
    "reviews.transfer.tasks.run_waiting",
]
# These run every quarter of an hour, and decide for themselves what is due.
PERIODIC_TASKS = ["reviews.insights.tasks.watch_shops", "reviews.transfer.tasks.tidy"]

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_VERBOSE = False
AXES_ENABLE_ADMIN = False

EMAIL_ENABLED = bool(env.str("EMAIL_URL", ""))
if EMAIL_ENABLED:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"khenche@{_site.hostname}"

LANGUAGE_CODE = "vi"
LANGUAGES = [("vi", "Tiếng Việt"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "Asia/Ho_Chi_Minh"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
