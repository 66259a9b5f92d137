"""What is timed: Enface's engine, Enface's server and CTranslate2, each from text to text."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import psutil
import requests

from benchmarks.bare import bare_translations
from webapp.inference.compiling import usual_cache_folder
from webapp.inference.engine import Engine
from webapp.inference.search import length_limit
from webapp.store.catalog import ModelStore
from webapp.store.folder import StoredModel
from webapp.store.hub import Checkpoint
from webapp.store.pull import import_checkpoint

Translate = Callable[[Sequence[str]], list[str]]

CHECKPOINT = "google-t5/t5-small"
FOLDER = usual_cache_folder() / "benchmarks"


@cache
def store() -> ModelStore:
    """The bundled models and the benchmark's own, but none of the user's."""
    return ModelStore(FOLDER / "models")


def t5_small() -> StoredModel:
    if "t5-small" not in store().models:
        store().add("t5-small", import_checkpoint(Checkpoint(CHECKPOINT), ("en", "fr")))
    return store().named("t5-small")


def engine_with(model: StoredModel, engine: Engine) -> Translate:
    return partial(bare_translations, engine.model(model.name))


def ctranslate2_with(workers: int, threads: int) -> Translate:
    """In int8, with the tokens, beam size, length penalty and length limit of our t5-small."""
    import ctranslate2

    folder = FOLDER / "ctranslate2"
    if not (folder / "model.bin").exists():
        converter = [sys.executable, "-m", "ctranslate2.converters.transformers"]
        options = ["--model", CHECKPOINT, "--quantization", "int8", "--force"]
        subprocess.run([*converter, *options, "--output_dir", folder], check=True)
    translator = ctranslate2.Translator(
        str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
    )
    tokenizer, decoding = t5_small().tokenizer, t5_small().manifest.decoding

    def translate(sentences: Sequence[str]) -> list[str]:
        sources = [tokenizer.source.id_to_piece(tokenizer.encode_source(it)) for it in sentences]
        results = translator.translate_batch(
            sources,
            max_batch_size=16,
            beam_size=decoding.beam_size,
            length_penalty=decoding.length_penalty,
            max_decoding_length=length_limit(max(map(len, sources)) - len(tokenizer.prefix_ids)),
        )
        return [tokenizer.target.decode(result.hypotheses[0]) for result in results]

    return translate


@dataclass
class Server:
    url: str
    process: psutil.Process
    _local: threading.local = field(default_factory=threading.local)

    def post(self, text: str, target: str = "fr", **fields: object) -> requests.Response:
        session = vars(self._local).setdefault("session", requests.Session())
        session.trust_env = False
        body = {"q": text, "source": "en", "target": target, **fields}
        return session.post(f"{self.url}/translate", json=body, timeout=600)

    def text(self, text: str, target: str = "fr", **fields: object) -> str:
        reply = self.post(text, target, **fields)
        reply.raise_for_status()
        return reply.json()["translatedText"]

    def translate(self, sentences: Sequence[str]) -> list[str]:
        return self.text("\n\n".join(sentences)).split("\n\n")

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def serving(*, sentence_cache: bool = False) -> Iterator[Server]:
    """`enface serve` with the bundled models and default settings, once it has translated."""
    with tempfile.TemporaryDirectory() as no_models:
        inherited = {key: it for key, it in os.environ.items() if not key.startswith("ENFACE_")}
        command = [Path(sys.executable).with_name("enface"), "serve", "--port", "0"]
        command += ["--model-store", no_models]
        command += [] if sentence_cache else ["--cached-sentences", "0"]
        log = Path(no_models, "log")
        with log.open("wb") as output:
            process = subprocess.Popen(command, env=inherited, stdout=output, stderr=output)
        try:
            while not (address := re.search(r"Enface is at (\S+)/", log.read_text("utf-8"))):
                if process.poll() is not None:
                    raise RuntimeError(f"the server did not start:\n{log.read_text('utf-8')}")
                time.sleep(0.01)
            server = Server(address[1], psutil.Process(process.pid))
            while (reply := server.post("Hello.")).status_code == 503:
                if reply.json()["code"] != "starting":
                    raise RuntimeError(reply.text)
                time.sleep(0.01)
            yield server
        finally:
            process.terminate()
            process.wait()
