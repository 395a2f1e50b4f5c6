import shutil
import subprocess
from pathlib import Path

import polib
import pytest

from tests.support.installation import MANAGE

ROOT = Path(__file__).parents[3]
CATALOGUE = Path("reviews/locale/vi/LC_MESSAGES/django.po")


def texts(entries):
    return {(e.msgctxt, e.msgid): e.msgstr or e.msgstr_plural.get(0) for e in entries}


def test_every_text_has_its_vietnamese(tmp_path, installation):
    if not shutil.which("xgettext"):
        pytest.skip("gettext is not installed")
    for folder in ("reviews", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    environment = installation().env | {"PYTHONPATH": str(ROOT)}
    shutil.copy(MANAGE[1], tmp_path)
    command = [MANAGE[0], "manage.py", "makemessages", "--locale", "vi", "--no-obsolete"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    entries = polib.pofile(str(tmp_path / CATALOGUE))
    assert len(entries) > 100
    assert [entry.msgid for entry in entries if not entry.translated()] == []


def test_the_compiled_catalogue_is_current():
    source = ROOT / CATALOGUE
    assert texts(polib.mofile(str(source.with_suffix(".mo")))) == texts(polib.pofile(str(source)))
