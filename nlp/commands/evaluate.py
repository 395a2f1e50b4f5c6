import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from nlp import metrics
from nlp.commands.options import add_model
from nlp.errors import TaggerError
from nlp.files import read_reviews
from nlp.tagger import Tagger
from nlp.terminal import progress

GROUP = 500


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help='lines of {"text", "labels"}: the right answers')
    add_model(parser)
    parser.add_argument(
        "--predicted", type=Path, metavar="FILE", help="score this file instead of a model"
    )
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(options: Namespace) -> None:
    gold = read_reviews(options.file, labelled=True)
    texts = [review.text for review in gold]
    if options.predicted:
        predicted = read_reviews(options.predicted, labelled=True)
        if [review.text for review in predicted] != texts:
            raise TaggerError("The two files must hold the same texts in the same order")
        scores = {"reviews": len(gold)} | metrics.score(gold, [one.labels for one in predicted])
    else:
        tagger = Tagger.load(options.model, device=options.device, threads=options.threads)
        tagged = []
        for first in progress(range(0, len(texts), GROUP), "Tagging"):
            tagged += tagger.tag(texts[first : first + GROUP])
        scores = metrics.evaluate(gold, tagged, tagger.manifest.task)
    print(json.dumps(scores, ensure_ascii=False) if options.json else report(scores))


def report(scores: dict[str, Any]) -> str:
    lines = []
    for level in metrics.LEVELS:
        for task, table in scores[level].items():
            lines.append(f"{level + ', ' + task:28} precision  recall      F1   gold")
            rows = {"micro": table["micro"], "macro": table["macro"], **table["labels"]}
            lines += [
                f"  {name:26}{row['precision']:10.2f}{row['recall']:8.2f}{row['f1']:8.2f}"
                f"{row.get('gold', ''):7}".rstrip()
                for name, row in rows.items()
            ]
            lines.append("")
    if "calibration_error" in scores:
        lines.append(f"expected calibration error: {scores['calibration_error']:.3f}")
    return "\n".join(lines).rstrip()
