from reviews.tagging.models.jobs import Claim, FineTuning, RetagJob, State
from reviews.tagging.models.registry import Activation, BundlePart, BundleSource, LoadFailure

__all__ = [
    "Activation",
    "BundlePart",
    "BundleSource",
    "Claim",
    "FineTuning",
    "LoadFailure",
    "RetagJob",
    "State",
]
