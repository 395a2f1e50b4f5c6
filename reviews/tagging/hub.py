"""Adds a model from a repository on the Hugging Face Hub."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from nlp import BundleError
from nlp.bundle import MANIFEST
from reviews.catalog.models import Bundle
from reviews.tagging import registry


def add_repository(name: str, *, by: str = "") -> Bundle:
    """`name` is `owner/repository`, or that with `@revision`. Only a bundle's files are fetched."""
    repository, _at, revision = name.partition("@")
    with TemporaryDirectory(dir=settings.KHENCHE_HOME) as temporary:
        folder = Path(temporary)
        commit = _download(repository, revision or None, MANIFEST, folder)
        for file in registry.read_servable_manifest(folder).checksums:
            _download(repository, commit, file, folder)
        return registry.add_folder(folder, origin=f"hf:{repository}@{commit}", by=by)


def _download(repository: str, revision: str | None, file: str, folder: Path) -> str | None:
    """Returns the commit that the file came from."""
    import huggingface_hub as hub

    try:
        about = hub.get_hf_file_metadata(hub.hf_hub_url(repository, file, revision=revision))
        registry.check_size(file, about.size or 0)
        hub.hf_hub_download(repository, file, revision=about.commit_hash, local_dir=folder)
    except BundleError:
        raise
    except Exception as error:  # its own errors and its HTTP client's share no narrower base
        reason = " ".join(str(error).split())
        raise BundleError(f"Cannot fetch {file} from {repository} on the Hub: {reason}") from error
    return about.commit_hash
