"""python -m benchmarks.scale [--sizes N ...] [--databases NAME ...] [--steps NAME ...]"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.scale import steps
from benchmarks.scale.shop import LargeShop
from tests.support.installation import Installation
from tests.support.services import Postgres

# As in docker/compose.yaml.
POSTGRES_SETTINGS = ("shared_buffers=1GB", "work_mem=32MB", "random_page_cost=1.1")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale")
    add = parser.add_argument
    add("--sizes", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    add(
        "--databases", nargs="+", choices=["sqlite", "postgresql"], default=["sqlite", "postgresql"]
    )
    add("--steps", nargs="*", choices=steps.STEPS, default=list(steps.STEPS))
    add("--folder", type=Path, help="keep the shops here, and use them again on the next run")
    options = parser.parse_args()

    with ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "postgres").mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)  # PostgreSQL may run as another user
        if "postgresql" in options.databases:
            postgres = Postgres(folder / "postgres", POSTGRES_SETTINGS)
            stack.callback(postgres.stop, "fast")
        for size in options.sizes:
            for database in options.databases:
                print(f"\n## {size:,} reviews on {database}\n", flush=True)
                home, environment = folder / f"{database}-{size}", {}
                if database == "postgresql":
                    connect = postgres.url if home.exists() else postgres.new_database
                    environment["DATABASE_URL"] = connect(f"shop_{size}")
                shop = LargeShop(Installation(home, **environment), size)
                stack.callback(shop.installation.stop)
                shop.build()
                for name in options.steps:
                    steps.STEPS[name](shop)
                    shop.installation.stop()


if __name__ == "__main__":
    main()
