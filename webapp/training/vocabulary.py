"""Fit a T5 checkpoint's vocabulary to a target language.

The source side stays as it is. The target side gains the language's letters and pieces and the
register tokens, and loses the pieces it would never write, which makes every step cheaper.
"""

import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE
from webapp.store.folder import ModelContents
from webapp.training.corpus import Pair
from webapp.training.recipe import VocabularyRecipe

WORD_START = "▁"
REGISTER_TOKENS = ("<formal>", "<informal>")
CONTROL = ModelProto.SentencePiece.CONTROL
RARE_PIECE_SCORE = -12.0


def adapt_vocabulary(
    base: ModelContents, recipe: VocabularyRecipe, sample: Sequence[Pair]
) -> ModelContents:
    original = ModelProto.FromString(base.tokenizer_files[SOURCE_FILE])
    inherited = {piece.piece: index for index, piece in enumerate(original.pieces)}
    inherited |= dict.fromkeys(REGISTER_TOKENS, base.manifest.tokenizer.start_ids["auto"])
    target = with_pieces(original, target_pieces(original, recipe, sample))
    for token in REGISTER_TOKENS:
        target.pieces.add(piece=token, type=CONTROL)
    # T5's normaliser would turn "º" into "o" and "²" into "2".
    target.normalizer_spec.precompiled_charsmap = b""

    # The speller must tell a piece that starts a word from one that does not.
    original.normalizer_spec.add_dummy_prefix = False
    original.normalizer_spec.remove_extra_whitespaces = False
    speller = SentencePieceProcessor(model_proto=original.SerializeToString())
    spellings = [
        [inherited[piece.piece]] if piece.piece in inherited else spell(piece.piece, speller)
        for piece in target.pieces
    ]
    weights = dict(base.weights)
    # A new piece is predicted like its first part, and is followed by what follows its last.
    tied = base.manifest.require_transformer().tied_output
    for name, end in (("decoder.embedding/table", 0 if tied else -1), ("decoder/output_kernel", 0)):
        if (table := weights.get(name)) is not None:
            weights[name] = np.stack(
                [(table[ids].mean(0) + table[ids[end]]) / 2 for ids in spellings]
            )

    size, tokens = len(target.pieces), base.manifest.tokenizer
    start_ids = tokens.start_ids | {"formal": size - 2, "informal": size - 1}
    banned_ids = (speller.unk_id(), *start_ids.values())
    sizes = {"target_vocabulary_size": size}
    conventions = {"start_ids": start_ids, "banned_ids": banned_ids}
    manifest = base.manifest.model_copy(
        update={
            "architecture": base.manifest.require_transformer().model_copy(update=sizes),
            "tokenizer": tokens.model_copy(update=conventions),
        }
    )
    files = base.tokenizer_files | {TARGET_FILE: target.SerializeToString()}
    return replace(base, manifest=manifest, tokenizer_files=files, weights=weights)


def with_pieces(original: Any, scores: dict[str, float]) -> Any:
    """A copy of a SentencePiece model with its special tokens, which come first, and these."""
    model = ModelProto.FromString(original.SerializeToString())
    del model.pieces[:]
    model.pieces.extend(piece for piece in original.pieces if piece.type != piece.NORMAL)
    for piece, score in scores.items():
        model.pieces.add(piece=piece, score=score)
    return model


def target_pieces(
    original: Any,
    recipe: VocabularyRecipe,
    sample: Sequence[Pair],
) -> dict[str, float]:
    targets = [pair.target for pair in sample]
    base_scores = {
        piece.piece: piece.score for piece in original.pieces if piece.type == piece.NORMAL
    }
    room = recipe.size - (len(original.pieces) - len(base_scores)) - len(REGISTER_TOKENS)
    scores = dict.fromkeys(recipe.letters, RARE_PIECE_SCORE) | base_scores
    for piece, score in learn_pieces(targets, recipe.new_pieces).items():
        scores[piece] = max(score, scores.get(piece, score))

    merged = SentencePieceProcessor(model_proto=with_pieces(original, scores).SerializeToString())
    names = {name for pair in sample for name in re.findall(r"(?<= )[A-Z]\w+", pair.source)}
    texts = [*targets, *names]
    uses = Counter(piece for pieces in merged.encode(texts, out_type=str) for piece in pieces)
    total = uses.total()

    def worth(piece: str) -> float:
        # With every character and number piece, whatever the encoder reads can be copied.
        if len(piece) == 1 or piece.lstrip(WORD_START).isdigit():
            return math.inf
        # Unseen pieces serve to copy names, which whole lower-case English words seldom do.
        whole_word = piece.startswith(WORD_START) and piece.islower() and len(piece) > 4
        return uses[piece] + total * math.exp(scores[piece]) * (0.002 if whole_word else 0.15)

    kept = set(sorted(scores, key=worth, reverse=True)[:room])
    return {piece: score for piece, score in scores.items() if piece in kept}


def learn_pieces(sentences: Sequence[str], count: int) -> dict[str, float]:
    if not count:
        return {}
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_writer=model,
        vocab_size=count,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        num_threads=1,
        minloglevel=2,
    )
    pieces = ModelProto.FromString(model.getvalue()).pieces
    # Numbers keep the base's pieces, so that they split alike on both sides.
    return {
        piece.piece: piece.score
        for piece in pieces
        if piece.type == piece.NORMAL and not re.search(r"\d", piece.piece)
    }


def spell(piece: str, speller: SentencePieceProcessor) -> list[int]:
    """The base's tokens for a new piece, with the accents that it cannot read taken off."""

    def readable(letter: str) -> str:
        unknown = speller.unk_id() in speller.encode(letter)
        return unicodedata.normalize("NFD", letter)[0] if unknown else letter

    ids: list[int] = speller.encode("".join(map(readable, piece.replace(WORD_START, " "))))
    # Pre-training saw a missing letter as the unknown token, so that row knows where it belongs.
    return [speller.unk_id(), *ids] if len(piece) == 1 else ids
