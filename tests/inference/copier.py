"""A runtime that needs no network, and an engine around it, for tests of scheduling."""

import threading
from pathlib import Path

import numpy as np

from tests.support.tiny import PIECES, tiny_pieces
from webapp.inference.runtime import INTEGER_INPUTS, StepOutputs
from webapp.models.config import TokenizerConfig, TransformerConfig
from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE
from webapp.store.catalog import ModelStore
from webapp.store.folder import ModelContents
from webapp.store.manifest import Manifest

SIZES = ("hidden_dim", "intermediate_dim", "num_heads", "head_dim")
MANIFEST = Manifest(
    source="en",
    target="fr",
    architecture=TransformerConfig(
        family="t5",
        source_vocabulary_size=PIECES,
        target_vocabulary_size=PIECES,
        **dict.fromkeys((*SIZES, "encoder_layers", "decoder_layers"), 1),
    ),
    tokenizer=TokenizerConfig(end_id=1, start_ids={"auto": 0}, banned_ids=(0, 2)),
)


def store_with(folder: Path, *targets, **changes):
    """Models with a tokenizer and no weights, named for their pairs."""
    store = ModelStore(folder / "models", folder / "none")
    files = dict.fromkeys((SOURCE_FILE, TARGET_FILE), tiny_pieces())
    for target in targets:
        manifest = MANIFEST.model_copy(update={"target": target, **changes})
        store.add(f"en-{target}", ModelContents(manifest, files, {}))
    return store


class Control:
    """Shared by an engine's copiers: what they did, and a way to hold or break them."""

    def __init__(self):
        self.encoded = []
        self.rows = []
        """The number in each step."""
        self.go = threading.Event()
        self.go.set()
        self.working = threading.Event()
        self.poison = None
        """A token that breaks a copier for good."""


class Copier:
    """Writes the source's tokens, which it reads from the memory in each row."""

    def __init__(self, control):
        self.control = control
        self.broken = False

    def encode(self, source):
        if source.any():  # not the run that reserves memory
            self.control.working.set()
            assert self.control.go.wait(60)
            self.control.encoded.append(source.tolist())
        return np.tile(source[None, :, None], (2, 1, 1)).astype("float32")

    def resize(self, shapes):
        self.inputs = {
            name: np.full(shape, -1, "int32") if name in INTEGER_INPUTS else np.full(shape, np.nan)
            for name, shape in shapes.items()
        }

    def input(self, name):
        return self.inputs[name]

    def step(self):
        self.broken |= self.control.poison in self.inputs["tokens"]
        if self.broken:
            raise MemoryError
        rows, beams = self.inputs["tokens"].shape
        self.control.rows.append(rows)
        sources = self.inputs["memory_0"][:, 0, :, 0].astype(int)
        offers = np.zeros((rows, beams, 1), "int32")
        attention = np.zeros((rows, beams, sources.shape[1]), "float32")
        for row, (position,) in enumerate(self.inputs["positions"]):
            offers[row] = sources[row, position]
            attention[row, :, max(position - 1, 0)] = 1
        written = np.zeros((rows, 2, beams, 1), "float32")
        return StepOutputs(offers, np.ones(offers.shape, "float32"), written, attention)
