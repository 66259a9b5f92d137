"""Reading and writing one model folder."""

import hashlib
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE, Spelling, Tokenizer
from webapp.models.vocabulary import VOCABULARY_FILE, Vocabulary
from webapp.store.manifest import MANIFEST_FILE, Manifest, ModelError, read_manifest
from webapp.store.weights import HALVES, SUFFIX, Weights, read_weights, weight_files

CARD_FILE = "README.md"


@dataclass(frozen=True)
class ModelContents:
    """A whole model in memory, on its way to or from a folder."""

    manifest: Manifest
    tokenizer_files: dict[str, bytes]
    weights: Weights
    card: str = ""

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.manifest.tokenizer, self.tokenizer_files)


@dataclass(frozen=True)
class StoredModel:
    """A folder whose files have been checked against its manifest."""

    path: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.path.name

    @cached_property
    def size(self) -> int:
        return sum((self.path / name).stat().st_size for name in self.manifest.checksums)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.manifest.tokenizer, self._tokenizer_files())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """What a recurrent model has in place of a tokenizer."""
        return Vocabulary.model_validate_json((self.path / VOCABULARY_FILE).read_bytes())

    @property
    def spelling(self) -> Spelling:
        return self.vocabulary if self.manifest.is_classic else self.tokenizer

    def read(self) -> ModelContents:
        paths = [self.path / name for name in self.manifest.checksums if name.endswith(SUFFIX)]
        card = self.path / CARD_FILE
        card_text = card.read_text("utf-8") if card.exists() else ""
        return ModelContents(self.manifest, self._tokenizer_files(), read_weights(paths), card_text)

    def _tokenizer_files(self) -> dict[str, bytes]:
        names = (name for name in self.manifest.checksums if not name.endswith(SUFFIX))
        return {name: (self.path / name).read_bytes() for name in names}


def open_model(path: Path) -> StoredModel:
    manifest = read_manifest(path)
    tokenizer_files = [VOCABULARY_FILE] if manifest.is_classic else [SOURCE_FILE, TARGET_FILE]
    for name in (*tokenizer_files, *(half + SUFFIX for half in HALVES)):
        if name not in manifest.checksums:
            raise ModelError(f"{MANIFEST_FILE} has no checksum for {name}")
    for name, expected in manifest.checksums.items():
        try:
            with (path / name).open("rb") as file:
                actual = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise ModelError(f"{name} cannot be read ({error.strerror})") from error
        if actual != expected:
            raise ModelError(f"{name} is damaged (its checksum does not match)")
    return StoredModel(path, manifest)


def write_model(path: Path, contents: ModelContents) -> StoredModel:
    """Write to a hidden folder and rename it, so that an interruption leaves no half model."""
    if path.exists():
        raise ModelError(f"{path} already exists: remove it or choose another name")
    files = contents.tokenizer_files | weight_files(contents.weights)
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    manifest = contents.manifest.model_copy(update={"checksums": checksums})
    files[MANIFEST_FILE] = manifest.model_dump_json(indent=2).encode() + b"\n"
    files[CARD_FILE] = contents.card.encode()

    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        # A folder inside the scratch one gets the usual permissions, not a private folder's.
        draft = Path(scratch, path.name)
        draft.mkdir()
        for name, data in files.items():
            (draft / name).write_bytes(data)
        draft.rename(path)
    return StoredModel(path, manifest)
