"""Convert a Marian (OPUS-MT) checkpoint in Hugging Face's layout."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from babel.core import get_global
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from webapp.models.config import TokenizerConfig, TransformerConfig
from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE
from webapp.store.folder import ModelContents
from webapp.store.hub import Checkpoint
from webapp.store.manifest import Manifest, ModelError
from webapp.store.weights import Weights

END, UNKNOWN, PAD = "</s>", "<unk>", "<pad>"
TARGET_TOKEN = re.compile(r">>(\w+)<<")
ACTIVATIONS = {"silu": "swish", "gelu_new": "gelu_tanh"}
ATTENTION_NAMES = {"query": "q_proj", "key": "k_proj", "value": "v_proj", "merge": "out_proj"}


def import_marian(checkpoint: Checkpoint, pair: tuple[str, str] | None) -> ModelContents:
    settings = checkpoint.read_json("config.json")
    source, target = pair or stated_pair(checkpoint)
    source_ids = target_ids = checkpoint.read_json("vocab.json")
    if not settings.get("share_encoder_decoder_embeddings", True):
        target_ids = checkpoint.read_json("target_vocab.json")
    if source_ids[END] != target_ids[END]:
        raise ModelError("its two vocabularies number the end token differently")

    controls = (index for piece, index in target_ids.items() if TARGET_TOKEN.fullmatch(piece))
    tokenizer = TokenizerConfig(
        prefix=target_token(source_ids, target),
        end_id=target_ids[END],
        start_ids={"auto": settings["decoder_start_token_id"]},
        banned_ids=(target_ids[PAD], target_ids[UNKNOWN], *controls),
    )
    files = {
        SOURCE_FILE: renumbered(checkpoint.read("source.spm"), source_ids),
        TARGET_FILE: renumbered(checkpoint.read("target.spm"), target_ids),
    }
    config = convert_config(settings)
    manifest = Manifest(source=source, target=target, architecture=config, tokenizer=tokenizer)
    return ModelContents(manifest, files, convert_weights(checkpoint.tensors(), config))


def stated_pair(checkpoint: Checkpoint) -> tuple[str, str]:
    """From the tokenizer's settings, or else from a name such as `opus-mt-tc-big-en-fr`."""
    has_settings = checkpoint.find("tokenizer_config.json")
    settings = checkpoint.read_json("tokenizer_config.json") if has_settings else {}
    stated = f"{settings.get('source_lang')}-{settings.get('target_lang')}"
    for text in (stated, checkpoint.name):
        if match := re.search(r"(?:^|-)([a-z]{2,3})-([a-z]{2,3})$", text):
            source, target = short_code(match[1]), short_code(match[2])
            # A code that stays three letters long names a family of languages, as a rule.
            if len(source) == len(target) == 2:
                return source, target
    raise ModelError("it does not name one pair of languages: give one, such as --pair en-fr")


def short_code(code: str) -> str:
    """`fr` for `fra`, `fr_CA` or `fr`."""
    language = code.split("_")[0]
    return str(get_global("language_aliases").get(language, language)).split("_")[0]


def target_token(pieces: Iterable[str], target: str) -> str:
    """The `>>xxx<<` token that a model with several target languages needs first."""
    tokens = {match[1]: match[0] for piece in pieces if (match := TARGET_TOKEN.fullmatch(piece))}
    for code in sorted(tokens, key=len):
        if short_code(code) == target:
            return tokens[code]
    if len(tokens) > 1:
        raise ModelError(f"it cannot write {target} (its languages: {', '.join(sorted(tokens))})")
    return ""


def renumbered(serialized: bytes, ids: Mapping[str, int]) -> bytes:
    """One SentencePiece model that splits text as Marian's does, and numbers it as vocab.json does.

    Pieces from the other side are marked unused: text is never split into them, yet they decode.
    """
    model = ModelProto.FromString(serialized)
    kinds = ModelProto.SentencePiece
    own = {piece.piece: (piece.score, piece.type) for piece in model.pieces}
    own |= {END: (0, kinds.CONTROL), PAD: (0, kinds.CONTROL), UNKNOWN: (0, kinds.UNKNOWN)}
    by_id = {index: piece for piece, index in ids.items()}
    del model.pieces[:]
    for index in range(max(by_id) + 1):
        piece = by_id.get(index) or f"<unused {index}>"
        other = kinds.CONTROL if TARGET_TOKEN.fullmatch(piece) else kinds.UNUSED
        score, kind = own.get(piece, (0, other))
        model.pieces.add(piece=piece, score=score, type=kind)
    return bytes(model.SerializeToString())


def convert_config(settings: Mapping[str, Any]) -> TransformerConfig:
    for size in ("attention_heads", "ffn_dim"):
        if settings[f"encoder_{size}"] != settings[f"decoder_{size}"]:
            raise ModelError(f"its encoder and decoder differ in {size}, which Enface cannot run")
    activation = settings["activation_function"]
    return TransformerConfig(
        family="marian",
        source_vocabulary_size=settings["vocab_size"],
        target_vocabulary_size=settings.get("decoder_vocab_size") or settings["vocab_size"],
        hidden_dim=settings["d_model"],
        intermediate_dim=settings["encoder_ffn_dim"],
        num_heads=settings["encoder_attention_heads"],
        head_dim=settings["d_model"] // settings["encoder_attention_heads"],
        encoder_layers=settings["encoder_layers"],
        decoder_layers=settings["decoder_layers"],
        activation=ACTIVATIONS.get(activation, activation),
        tied_output=settings.get("tie_word_embeddings", True),
        embedding_scale=settings["d_model"] ** 0.5 if settings.get("scale_embedding") else 1.0,
        norm_epsilon=1e-5,
    )


def convert_weights(theirs: Weights, config: TransformerConfig) -> Weights:
    weights = {"decoder/output_bias": theirs["final_logits_bias"].reshape(-1)}
    if not config.tied_output:
        weights["decoder/output_kernel"] = theirs["lm_head.weight"]
    for stack, depth, attentions in (
        ("encoder", config.encoder_layers, {"self": "self_attn"}),
        ("decoder", config.decoder_layers, {"self": "self_attn", "cross": "encoder_attn"}),
    ):
        # A file keeps a tied tensor under only one of its names.
        names = (f"model.{stack}.embed_tokens.weight", "model.shared.weight")
        table = next((name for name in names if name in theirs), "lm_head.weight")
        weights[f"{stack}.embedding/table"] = theirs[table]
        modules = {
            "feed_forward.expand": "fc1",
            "feed_forward.contract": "fc2",
            "feed_forward.norm": "final_layer_norm",
        }
        for kind, module in attentions.items():
            modules[f"{kind}_attention.norm"] = f"{module}_layer_norm"
            for matrix, their_matrix in ATTENTION_NAMES.items():
                modules[f"{kind}_attention.{matrix}"] = f"{module}.{their_matrix}"
        for index in range(depth):
            for layer, module in modules.items():
                ours, their = f"{stack}.{index}.{layer}", f"model.{stack}.layers.{index}.{module}"
                main = "scale" if layer.endswith("norm") else "kernel"
                weights[f"{ours}/{main}"] = theirs[f"{their}.weight"]
                weights[f"{ours}/bias"] = theirs[f"{their}.bias"]
    return weights
