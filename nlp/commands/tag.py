import json
import re
import sys
from argparse import ArgumentParser, FileType, Namespace

from nlp.commands.options import add_model
from nlp.files import stream_reviews
from nlp.tagger import Tagger
from nlp.terminal import progress

# Written as JSON escapes: what some readers take for a line break, and halves of an emoji.
_AWKWARD = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=FileType("rb"), help='lines of {"text": "..."}; - for stdin')
    add_model(parser)
    parser.add_argument(
        "--confidence", action="store_true", help='add "confidence": a number for each label'
    )


def run(options: Namespace) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with options.file as stream:
        tagger = Tagger.load(options.model, device=options.device, threads=options.threads)
        block = 2**23 if tagger.device == "cuda" else 2**20
        groups = stream_reviews(stream, stream.name, block=block)
        for reviews in groups if sys.stdout.isatty() else progress(groups, "Tagging"):
            texts = [review.text for review in reviews]
            lines = []
            for text, spans in zip(texts, tagger.tag(texts), strict=True):
                row = {"text": text, "labels": [(s.start, s.end, s.label) for s in spans]}
                extra = {"confidence": [s.confidence for s in spans]} if options.confidence else {}
                lines.append(encode(row | extra) + "\n")
            output = _AWKWARD.sub(lambda match: json.dumps(match[0])[1:-1], "".join(lines))
            sys.stdout.buffer.write(output.encode())
            sys.stdout.buffer.flush()
