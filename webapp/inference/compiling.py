"""Convert each model once, and keep the result in a folder that processes can share."""

import atexit
import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from webapp.errors import EnfaceError
from webapp.resources import PACKAGE
from webapp.store.folder import StoredModel
from webapp.store.manifest import MANIFEST_FILE

CONVERTER_SOURCES = (
    "inference/alignment.py",
    "inference/convert.py",
    "inference/graphs.py",
    "inference/int4.py",
    "inference/shortlist.py",
    "inference/tables.py",
    "models/copy_only.py",
    "models/layers.py",
    "models/recurrent.py",
    "models/transformer.py",
)
GRAPH_FILES = ("encode.tflite", "step.tflite")

logger = logging.getLogger(__name__)


class CompileError(EnfaceError):
    """A model could not be converted, or there was nowhere to put the result."""


def usual_cache_folder() -> Path:
    return user_cache_path("enface", appauthor=False)


def compiled_path(model: StoredModel, cache_folder: Path | None = None) -> Path:
    """Named by all that goes into it, so that a stale conversion is never used."""
    manifest = model.manifest
    parts = (
        converter_version(),
        manifest.architecture.model_dump_json(),
        manifest.decoding.beam_size,
        manifest.tokenizer.banned_ids,
        sorted(manifest.checksums.items()),
    )
    key = hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
    return (cache_folder or usual_cache_folder()).absolute() / "compiled" / key


@cache
def converter_version() -> str:
    sources = b"".join((PACKAGE / name).read_bytes() for name in CONVERTER_SOURCES)
    return f"{hashlib.sha256(sources).hexdigest()} {version('ai-edge-litert')}"


def compile_model(model: StoredModel, cache_folder: Path | None = None) -> Path:
    """The folder of the converted model, which is made now if the cache lacks it."""
    path = compiled_path(model, cache_folder)
    try:
        _ensure(model, path)
    except OSError as error:
        raise CompileError(_cannot_write(model, path, error)) from error
    return path


def compile_anywhere(model: StoredModel, cache_folder: Path | None) -> Path:
    """As `compile_model`, but a cache that cannot be written gives way to a temporary folder."""
    path = compiled_path(model, cache_folder)
    try:
        _ensure(model, path)
    except OSError as error:
        logger.warning("%s. It will be compiled at every start.", _cannot_write(model, path, error))
        return compile_model(model, _temporary_cache(os.getpid()))
    return path


@cache
def _temporary_cache(owner: int) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="enface-"))

    @atexit.register
    def remove() -> None:
        # A forked child inherits exit handlers, and must not remove its parent's folder.
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)

    return folder


def _cannot_write(model: StoredModel, path: Path, error: OSError) -> str:
    return f"The compiled {model.name} cannot be kept in {path.parent} ({error.strerror})"


def _ensure(model: StoredModel, path: Path) -> None:
    if _is_whole(path):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if _is_whole(path):
            return
        for remains in (path, *path.parent.glob(f".{path.name}*")):
            shutil.rmtree(remains, ignore_errors=True)
        logger.info("Compiling %s for this machine. This is done once.", model.name)
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix=f".{path.name}", dir=path.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            _convert(_as_described(model, Path(scratch, "model")), draft, scratch)
            (draft / "checksums").write_bytes(_checksums(draft))
            draft.rename(path)
        logger.info("Compiled %s in %.0f s.", model.name, time.monotonic() - started)


def _as_described(model: StoredModel, scratch: Path) -> StoredModel:
    """A folder for the converter, with the manifest in memory, which `evaluate` may change."""
    folder = scratch / model.name
    folder.mkdir(parents=True)
    (folder / MANIFEST_FILE).write_text(model.manifest.model_dump_json(), "utf-8")
    for name in model.manifest.checksums:
        (folder / name).symlink_to(model.path.absolute() / name)
    return StoredModel(folder, model.manifest)


def _is_whole(path: Path) -> bool:
    try:
        return (path / "checksums").read_bytes() == _checksums(path)
    except OSError:
        return False


def _checksums(folder: Path) -> bytes:
    digests = []
    for name in GRAPH_FILES:
        with (folder / name).open("rb") as file:
            digests.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}\n")
    return "".join(digests).encode()


def _convert(model: StoredModel, output: Path, scratch: str) -> None:
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(PACKAGE.parent)]),
        "KERAS_BACKEND": "tensorflow",
        "KERAS_HOME": scratch,
        "TMPDIR": scratch,
        "CUDA_VISIBLE_DEVICES": "",
    }
    command = [sys.executable, "-P", "-m", "webapp.inference.convert", str(model.path), str(output)]
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as child:
        lines = [line.strip() for line in child.stdout or () if line.strip()]
        status = child.wait()
    if status < 0:
        raise CompileError(f"compiling {model.name} was killed, perhaps for lack of memory")
    if status:
        logger.debug("The converter said:\n%s", "\n".join(lines))
        raise CompileError(f"{model.name} cannot be compiled: {lines[-1] if lines else status}")
