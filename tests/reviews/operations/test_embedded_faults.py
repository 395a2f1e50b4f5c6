"""The default installation: SQLite, and a worker inside the server."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import requests

from tests.reviews.operations.running_shop import UNFINISHED, RunningShop
from tests.support.services import is_listening, wait_until


@pytest.fixture
def running(installation):
    embedded = installation()
    return RunningShop(embedded, embedded.serve())


def ask(running, sql):
    with closing(sqlite3.connect(running.installation.home / "khenche.sqlite3")) as connection:
        return connection.execute(sql).fetchone()[0]


def assert_settles(running):
    running.assert_settles(lambda: ask(running, UNFINISHED) == 0)


def kill_server(running):
    running.server.kill()
    port = int(running.server.url.rpartition(":")[2])
    wait_until(lambda: not is_listening(port), what="the web processes to end with the server")


def test_the_server_is_killed_while_it_tags(running):
    arguments = ("import_reviews", running.file_of(4000), "--shop", "main", "--no-wait")
    importing = running.installation.start(*arguments)
    claimed = "SELECT count(*) > 100 FROM catalog_tagging WHERE claimed_until IS NOT NULL"
    wait_until(lambda: ask(running, claimed), what="a batch to be claimed")
    kill_server(running)
    assert importing.wait(60) == 0
    assert "wait for a worker" in running.installation.run("verify").stdout
    running.server = running.installation.serve()
    assert_settles(running)


def test_retag_is_killed_and_run_again(running):
    kill_server(running)
    running.installation.run("import_reviews", running.file_of(4000), "--shop", "main")
    retag = running.installation.start("retag")
    wait_until(lambda: ask(running, "SELECT sum(done) FROM tagging_retagjob"), what="a first batch")
    retag.kill()
    assert "is unfinished" in running.installation.run("verify").stdout
    assert "Resuming" in running.installation.run("retag").stderr
    assert ask(running, "SELECT sum(done) FROM tagging_retagjob") == 4001
    assert_settles(running)


def test_a_command_writes_while_the_server_is_busy(running):
    importing = running.installation.start(
        "import_reviews", running.file_of(3000), "--shop", "main"
    )
    for _ in range(50):
        running.edit(running.post(30)[0])
        if importing.poll() is not None:
            break
    assert importing.wait(60) == 0, importing.log.read_text()
    assert_settles(running)


def test_no_process_of_the_server_loads_torch(running):
    running.post()
    assert running.call("POST", "tag", json={"texts": ["pin rất trâu"]})
    assert requests.get(f"{running.server.url}/shops/main/products/alpha/", timeout=30).ok
    assert_settles(running)
    threads = Path(f"/proc/{running.server.pid}/task").glob("*/children")
    children = [pid for file in threads for pid in file.read_text().split()]
    loaded = "".join(Path(f"/proc/{pid}/maps").read_text() for pid in children)
    assert "onnxruntime" in loaded
    assert "libtorch" not in loaded


def test_a_busy_port_is_a_clear_error(running):
    port = running.server.url.rpartition(":")[2]
    [line] = running.installation.run("serve", "--port", port, check=False).stderr.splitlines()
    assert f"Cannot listen on 127.0.0.1:{port}" in line
