"""Khenche as a user runs it: real commands in their own processes, with their own home."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.services import free_port, is_listening, wait_until

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


class Installation:
    def __init__(self, home, program=MANAGE, **environment):
        self.program = program
        self.home = Path(home)
        self.home.mkdir(exist_ok=True)
        self.env = {**os.environ, "KHENCHE_HOME": str(home), **environment}
        self.env["DJANGO_SETTINGS_MODULE"] = "reviews.config.settings"
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.processes = []

    def run(self, *arguments, check=True, **options):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, **options)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def start(self, *arguments):
        """Start a command in the background. What it prints is in `process.log`."""
        log = self.home / f"process-{len(self.processes)}.log"
        with log.open("w") as output:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, command="serve", workers=1):
        """Start the server. Its address is `process.url`."""
        port = free_port()
        process = self.start(command, "--port", port, "--workers", workers)
        wait_until(lambda: is_listening(port) or process.poll() is not None, what="the server")
        assert process.poll() is None, process.log.read_text()
        process.url = f"http://127.0.0.1:{port}"
        return process

    def exported(self, shop):
        lines = self.run("export_reviews", "--shop", shop).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()
