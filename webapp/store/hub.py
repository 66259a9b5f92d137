"""Find an outside checkpoint: a local folder, or a download from Hugging Face."""

from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import snapshot_download


def fetch_checkpoint(source: str, files: Sequence[str]) -> Path:
    if Path(source).is_dir():
        return Path(source)
    return Path(snapshot_download(source, allow_patterns=list(files)))
