"""The networks that `khenche train --embeddings` builds, and how each is trained."""

from dataclasses import dataclass, replace

from nlp.bundle import Architecture

XLMR_BASE = "FacebookAI/xlm-roberta-base"
XLMR_LARGE = "FacebookAI/xlm-roberta-large"


@dataclass(frozen=True)
class Schedule:
    epochs: int = 16
    batch_tokens: int = 1000
    learning_rate: float = 3e-3
    encoder_learning_rate: float = 7e-5
    retype: bool = True  # also train on reviews without diacritics, in capitals, with typos
    seed: int = 0


_PAPER = Architecture(width=100, hidden=400, layers=1, subword=False)
_PAPER_SCHEDULE = Schedule(epochs=30, batch_tokens=5000, learning_rate=5e-3, retype=False)
_TEACHER = Architecture(hidden=192, layers=1, encoder=XLMR_BASE, tune_encoder=True, dropout=0.2)

PRESETS = {
    "small": (Architecture(), Schedule()),
    "syllable": (_PAPER, _PAPER_SCHEDULE),
    "char": (replace(_PAPER, char_lstm=True), _PAPER_SCHEDULE),
    "xlmr-base": (replace(_PAPER, char_lstm=True, encoder=XLMR_BASE), _PAPER_SCHEDULE),
    "xlmr-large": (replace(_PAPER, char_lstm=True, encoder=XLMR_LARGE), _PAPER_SCHEDULE),
    "xlmr-tuned": (_TEACHER, Schedule(epochs=4, batch_tokens=600, learning_rate=1.5e-3)),
    "xlmr-adapted": (
        replace(_TEACHER, encoder=XLMR_LARGE, encoder_layers=20, adapted_layers=14),
        Schedule(
            epochs=3, batch_tokens=700, learning_rate=2e-3, encoder_learning_rate=6e-4, retype=False
        ),
    ),
}
FINE_TUNING = Schedule(epochs=6, batch_tokens=500, learning_rate=5e-4, encoder_learning_rate=2e-5)
STUDENT = (Architecture(dropout=0.15), Schedule(epochs=14, batch_tokens=2000))
LATER_ROUND = Schedule(epochs=6, batch_tokens=2000, learning_rate=2.5e-3)
