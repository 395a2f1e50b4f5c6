import pytest

from tests.support.services import free_port


def test_defaults_are_safe(installation):
    first, second = installation(), installation()
    code = "from django.conf import settings as s; print(s.DEBUG, s.SECRET_KEY)"
    shown = [one.run("shell", "-v0", "-c", code).stdout.split() for one in (first, first, second)]
    assert [debug for debug, _key in shown] == ["False"] * 3
    assert shown[0][1] == shown[1][1] != shown[2][1]
    assert (first.home / "secret-key").stat().st_mode & 0o077 == 0


def test_a_deployment_behind_https_passes_the_checks(installation):
    deployed = installation(KHENCHE_URL="https://reviews.example.com")
    deployed.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_migrations_match_the_models(installation):
    installation().run("makemigrations", "--check", "--dry-run", "--skip-checks")


@pytest.mark.parametrize(
    ("name", "value"),
    [("DATABASE_URL", "mysql://localhost/db"), ("KHENCHE_DEVICE", "tpu"), ("KHENCHE_URL", "x.vn")],
)
def test_a_bad_setting_is_named_in_one_line(installation, name, value):
    done = installation(**{name: value}).run("verify", check=False)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert name in line


def test_a_database_that_is_down_is_named_in_one_line(installation):
    url = f"postgres://khenche@127.0.0.1:{free_port()}/khenche"
    [line] = installation(DATABASE_URL=url).run("verify", check=False).stderr.splitlines()
    assert "The database failed" in line
