"""CRFsuite and spaCy, trained on the same reviews. Each gives a function from texts to labels."""

import random

from nlp.spans import label_parts
from nlp.text import token_offsets, tokenize
from nlp.training.corpus import to_example, to_labels
from nlp.visd4sa import ASPECTS

TASK = "aspect#polarity"
LABELS = label_parts(TASK, [aspect.code for aspect in ASPECTS])


def window_features(tokens):
    words = ["<s>", "<s>", *(token.lower() for token in tokens), "</s>", "</s>"]
    return [
        [f"{k}={words[i + k]}" for k in range(5)]
        + [f"{k}+={words[i + k]} {words[i + k + 1]}" for k in range(4)]
        for i in range(len(tokens))
    ]


def crfsuite(reviews, cache):
    import pycrfsuite

    path = cache / "crfsuite.model"
    if not path.exists():
        trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.1, "c2": 0.1, "max_iterations": 60}, False)
        for review in reviews:
            tokens, targets, _ = to_example(review, TASK, LABELS)
            trainer.append(window_features(tokens), list(map(str, targets.argmax(1))))
        trainer.train(str(path))
    model = pycrfsuite.Tagger()
    model.open(str(path))

    def tag(text):
        tags = list(map(int, model.tag(window_features(tokenize(text)))))
        for i, number in enumerate(tags):
            # CRFsuite may start a span with I.
            begin = number - len(LABELS)
            if begin > 0 and (i == 0 or tags[i - 1] not in (number, begin)):
                tags[i] = begin
        return to_labels(text, tags, LABELS)

    return lambda texts: list(map(tag, texts))


def spacy_ner(reviews, cache):
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    def document(pipeline, text):
        return Doc(pipeline.vocab, [token.lower() for token in tokenize(text)])

    path = cache / "spacy"
    if not path.exists():
        spacy.util.fix_random_seed(0)
        pipeline = spacy.blank("xx")
        pipeline.add_pipe("ner")
        names = ["O"] + [f"{kind}-{'#'.join(label)}" for kind in "BI" for label in LABELS]
        examples = []
        for review in reviews:
            tags = [names[i] for i in to_example(review, TASK, LABELS).targets.argmax(1)]
            doc = document(pipeline, review.text)
            examples.append(Example(doc, Doc(doc.vocab, [t.text for t in doc], ents=tags)))
        optimizer = pipeline.initialize(lambda: examples)
        for _ in range(5):
            random.shuffle(examples)
            for batch in spacy.util.minibatch(examples, 32):
                pipeline.update(batch, sgd=optimizer, drop=0.1)
        pipeline.to_disk(path)
    pipeline = spacy.load(path)

    def labels(text, doc):
        offsets = list(token_offsets(text))
        return [(offsets[e.start][0], offsets[e.end - 1][1], e.label_) for e in doc.ents]

    return lambda texts: list(
        map(labels, texts, pipeline.pipe(document(pipeline, text) for text in texts))
    )
