class TaggerError(Exception):
    """A fault that the user can mend, described in one line."""


class BundleError(TaggerError):
    """A model bundle is missing, damaged or too new."""
