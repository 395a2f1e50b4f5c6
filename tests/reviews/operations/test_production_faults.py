"""The compose file's commands, outside Docker, on real PostgreSQL, Redis and two workers."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import requests
import yaml
from celery import Celery

from reviews.catalog.queue import TAG_TASK
from reviews.tagging.jobs import RETAG_TASK
from tests.reviews.operations.running_shop import UNFINISHED, RunningShop
from tests.support.installation import Installation
from tests.support.services import Postgres, Redis, free_port, is_listening, wait_until

DOCKER = Path(__file__).parents[3] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
START_RETAG = """
from reviews.tagging import jobs, models
jobs.start(models.RetagJob(), by="admin")
"""


class Stack:
    def __init__(self, folder, postgres, redis):
        self.postgres, self.redis, self.port = postgres, redis, free_port()
        self.database = postgres.new_database()
        # Each has a home of its own, as on separate machines.
        self.machines = [
            Installation(folder / str(number), DATABASE_URL=self.database, REDIS_URL=redis.url)
            for number in range(4)
        ]

    def start(self):
        web = self.start_service(0, "web")
        self.start_service(1, "scheduler")
        self.workers = [self.start_service(number, "worker") for number in (2, 3)]
        wait_until(lambda: is_listening(self.port), what="the server")
        web.url = f"http://127.0.0.1:{self.port}"
        self.shop = RunningShop(self.machines[0], web)

    def localised(self, words):
        return [w.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port)) for w in words]

    def start_service(self, machine, name):
        program, *arguments = self.localised(SERVICES[name]["command"])
        assert program == "khenche"
        return self.machines[machine].start(*arguments)

    def ask(self, sql):
        with psycopg.connect(self.database) as connection:
            return connection.execute(sql).fetchone()[0]

    def assert_settles(self):
        self.shop.assert_settles(lambda: self.ask(UNFINISHED) == 0)

    @contextmanager
    def caught_in_mid_batch(self, count):
        """Post reviews, and hold a worker inside the transaction that stores their spans."""
        connection = psycopg.connect(self.database)
        try:
            connection.execute("LOCK TABLE catalog_mention IN SHARE MODE")
            self.shop.post(count)
            blocked = "SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'relation'"
            wait_until(lambda: self.ask(blocked), what="a worker to reach its write")
            yield
        finally:
            connection.close()


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    postgres, redis = Postgres(), Redis()
    made = Stack(tmp_path_factory.mktemp("stack"), postgres, redis)
    try:
        made.start()
        yield made
    finally:
        for machine in made.machines:
            machine.stop()
        redis.stop()
        postgres.remove()


@pytest.mark.parametrize("name", ["compose.yaml", "compose.gpu.yaml"])
def test_the_compose_files_fit_the_schema(name):
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*check, DOCKER / name], check=True)


@pytest.mark.parametrize("service", ["web", "worker", "scheduler"])
def test_the_health_checks_pass(stack, service):
    wait_until(lambda: stack.ask("SELECT count(*) FROM operations_heartbeat") == 3)
    _, program, *arguments = stack.localised(SERVICES[service]["healthcheck"]["test"])
    if program == "khenche":
        stack.machines[0].run(*arguments)
    else:
        subprocess.run([sys.executable, *arguments], check=True)


def test_workers_killed_in_mid_batch(stack):
    with stack.caught_in_mid_batch(400):
        for worker in stack.workers:  # both, since either may hold the batch
            worker.kill()
            worker.wait()
    stack.workers = [stack.start_service(number, "worker") for number in (2, 3)]
    assert stack.ask("SELECT count(*) FROM catalog_tagging WHERE claimed_until > now()") >= 400
    stack.assert_settles()


def test_a_review_posted_while_redis_is_down_and_redis_comes_back_empty(stack):
    stack.redis.stop()
    [review] = stack.shop.post()
    assert stack.ask(f"SELECT priority FROM catalog_tagging WHERE review_id = {review}") == 0
    assert requests.get(f"{stack.shop.server.url}/shops/main/products/alpha/", timeout=30).ok
    stack.redis.start()
    stack.assert_settles()


def test_postgresql_restarts_in_mid_batch(stack):
    ready = f"{stack.shop.server.url}/readyz"
    with stack.caught_in_mid_batch(400):
        stack.postgres.stop()
    assert requests.get(ready, timeout=30).status_code == 503
    stack.postgres.start()
    assert requests.get(ready, timeout=30).ok
    stack.shop.post()
    stack.assert_settles()


def test_tasks_delivered_many_times(stack):
    stack.machines[0].run("shell", "-c", START_RETAG)
    stack.shop.post(900)
    with Celery(broker=stack.redis.url, set_as_current=False) as sender:
        for task in [TAG_TASK, RETAG_TASK] * 10:
            sender.send_task(task)
    stack.assert_settles()
    assert stack.ask("SELECT bool_and(done = total) FROM tagging_retagjob")


def test_two_retags_overlap_an_import_and_edits(stack):
    shop, machine = stack.shop, stack.machines[0]
    reviews = shop.post(1000)[::10]
    commands = [
        machine.start("import_reviews", shop.file_of(2500), "--shop", "main"),
        machine.start("retag", "--shop", "main"),
        machine.start("retag"),
    ]
    while any(command.poll() is None for command in commands) and reviews:
        shop.edit(reviews.pop())
    for command in commands:
        assert command.wait(120) == 0, command.log.read_text()
    stack.assert_settles()
