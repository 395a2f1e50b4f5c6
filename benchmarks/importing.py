"""Times import, export, backup and restore through the commands, and takes their peak memory.

    python benchmarks/importing.py [--rows 100000] [--formats csv,xlsx,json,jsonl] [--texts FILE]

It works in a temporary home. With DATABASE_URL, it adds shops to that database: use a spare one.
"""

import argparse
import csv
import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from multiprocessing import Process
from pathlib import Path

import xlsxwriter

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
HEADER = ["Sản phẩm", "Số sao", "Nội dung", "Ngày", "Người mua", "Phân loại hàng", "Phản hồi"]
WORDS = "máy đẹp pin trâu màn hình hơi tối giao hàng nhanh chụp ảnh nét giá rẻ loa rè sạc nóng"


def make_rows(count: int, texts: Path | None) -> list[list[object]]:
    """Rows with no ids, in no order, over 200 products and three years: the costly case."""
    chance = random.Random(1)
    if texts:
        pool = [json.loads(line)["text"] for line in texts.read_text().split("\n") if line]
    else:
        pool = [" ".join(chance.choices(WORDS.split(), k=35)) for _ in range(5000)]
    start = datetime(2023, 1, 1)
    return [
        [
            f"Điện thoại {chance.randrange(200)}",
            chance.randint(1, 5),
            chance.choice(pool),
            f"{start + timedelta(minutes=chance.randrange(1_500_000)):%d/%m/%Y %H:%M}",
            f"Khách {number}",
            chance.choice(["Đen", "Trắng", "Xanh"]),
            "Shop cảm ơn bạn" if number % 5 == 0 else "",
        ]
        for number in range(count)
    ]


def write(path: Path, count: int, texts: Path | None) -> None:
    rows = make_rows(count, texts)
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
            sheet = book.add_worksheet()
            for line, row in enumerate([HEADER, *rows]):
                sheet.write_row(line, 0, row)
        return
    with path.open("w", newline="", encoding="utf-8") as file:
        objects = (dict(zip(HEADER, row, strict=True)) for row in rows)
        if path.suffix == ".csv":
            csv.writer(file).writerows([HEADER, *rows])
        elif path.suffix == ".json":
            json.dump({"data": list(objects)}, file, ensure_ascii=False)
        else:
            file.writelines(json.dumps(one, ensure_ascii=False) + "\n" for one in objects)


def run(label: str, *arguments: object) -> None:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([*MANAGE, *map(str, arguments)], stdout=output, stderr=output)
        _pid, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        said = output.read().strip()
    if status:
        sys.exit(said)
    if label:
        cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        result = said.rpartition("\n")[2]
        print(f"{label:14}{seconds:8.1f}{cpu:8.1f}{megabytes:8.0f}  {result}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--formats", default="csv,xlsx,json,jsonl")
    parser.add_argument("--texts", type=Path, help='JSON Lines of {"text"} to draw reviews from')
    parser.add_argument("--only-import", action="store_true")
    options = parser.parse_args()

    print(f"{'':14}{'wall s':>8}{'CPU s':>8}{'MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for file_format in options.formats.split(","):
            os.environ["KHENCHE_HOME"] = f"{folder}/{file_format}"
            path, shop = Path(folder, f"in.{file_format}"), f"bench-{secrets.token_hex(3)}"
            # In another process: a command's peak memory starts from that of its parent.
            writer = Process(target=write, args=(path, options.rows, options.texts))
            writer.start()
            writer.join()
            run("", "create_shop", shop)
            run(f"import {file_format}", "import_reviews", path, "--shop", shop, "--no-wait")
        if options.only_import:
            return
        run("import again", "import_reviews", path, "--shop", shop, "--no-wait")
        for ending in ("jsonl", "csv", "xlsx"):
            run(
                f"export {ending}", "export_reviews", "--shop", shop, "-o", f"{folder}/out.{ending}"
            )
        run("backup", "backup_shop", "--shop", shop, f"{folder}/backup")
        run("restore", "restore_shop", f"{folder}/backup", "--shop", f"{shop}-copy")


if __name__ == "__main__":
    main()
