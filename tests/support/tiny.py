"""Tiny seeded models, for tests that need a real network and no real translation."""

import io
from functools import cache

import numpy as np
from sentencepiece import SentencePieceTrainer

from webapp.models.config import TokenizerConfig, TransformerConfig
from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE
from webapp.store.folder import ModelContents
from webapp.store.manifest import Manifest

PIECES = 64
SENTENCES = [
    "the quick brown fox jumps over the lazy dog.",
    "le renard brun saute sur le chien, vite!",
    "The cat eats, and Le chat mange: is it so?",
    "one two three four un deux trois quatre 0123456789",
]


@cache
def tiny_pieces():
    """A SentencePiece model with T5's special tokens: 0 pads, 1 ends and 2 is unknown."""
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES * 3),
        model_writer=model,
        vocab_size=PIECES,
        character_coverage=1.0,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    return model.getvalue()


def tiny_model(source="en", target="fr", seed=0, **architecture):
    from webapp.models.transformer import Transformer

    sizes = {
        "family": "t5",
        "source_vocabulary_size": PIECES,
        "target_vocabulary_size": PIECES,
        "hidden_dim": 32,
        "intermediate_dim": 48,
        "num_heads": 2,
        "head_dim": 16,
        "encoder_layers": 1,
        "decoder_layers": 2,
    }
    config = TransformerConfig(**sizes | architecture)
    random = np.random.default_rng(seed)
    weights = {}
    for name, variable in Transformer(config).named_weights().items():
        spread = 1.0 if name.endswith("table") else 0.2
        centre = 1.0 if name.endswith("/scale") else 0.0
        weights[name] = random.normal(centre, spread, variable.shape).astype("float32")
    tokenizer = TokenizerConfig(end_id=1, start_ids={"auto": 0}, banned_ids=(0, 2))
    manifest = Manifest(source=source, target=target, architecture=config, tokenizer=tokenizer)
    return ModelContents(
        manifest, dict.fromkeys((SOURCE_FILE, TARGET_FILE), tiny_pieces()), weights
    )
