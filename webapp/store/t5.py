"""Convert a T5 checkpoint in Hugging Face's layout: a config mapping and a weight mapping."""

from collections.abc import Mapping
from typing import Any

from sentencepiece import SentencePieceProcessor

from webapp.models.config import TokenizerConfig, TransformerConfig
from webapp.models.tokenizer import SOURCE_FILE, TARGET_FILE
from webapp.store.folder import ModelContents
from webapp.store.hub import Checkpoint
from webapp.store.manifest import Manifest, ModelError

ATTENTION_NAMES = {"query": "q", "key": "k", "value": "v", "merge": "o"}
USUAL_PAIR = ("en", "fr")


def import_t5(
    checkpoint: Checkpoint, pair: tuple[str, str] | None, prefix: str | None = None
) -> ModelContents:
    settings = checkpoint.read_json("config.json")
    source, target = pair or USUAL_PAIR
    prefix = prefix or task_prefix(settings, source, target)
    pieces = checkpoint.read("spiece.model")
    processor = SentencePieceProcessor(model_proto=pieces)
    # Rows past the SentencePiece model are sentinels and padding, which no translation holds.
    unspelt = range(processor.vocab_size(), settings["vocab_size"])
    tokenizer = TokenizerConfig(
        prefix=prefix,
        end_id=processor.eos_id(),
        start_ids={"auto": processor.pad_id()},
        banned_ids=(processor.pad_id(), processor.unk_id(), *unspelt),
    )
    config = convert_config(settings)
    theirs = checkpoint.tensors()
    weights = {ours: theirs[name] for ours, name in weight_names(config).items()}
    manifest = Manifest(source=source, target=target, architecture=config, tokenizer=tokenizer)
    return ModelContents(manifest, {SOURCE_FILE: pieces, TARGET_FILE: pieces}, weights)


def task_prefix(settings: Mapping[str, Any], source: str, target: str) -> str:
    prefixes: dict[str, str] = {
        task.removeprefix("translation_").replace("_to_", "-"): options["prefix"].strip()
        for task, options in (settings.get("task_specific_params") or {}).items()
        if task.startswith("translation_")
    }
    if f"{source}-{target}" not in prefixes:
        known = ", ".join(prefixes) or "none"
        raise ModelError(f"this T5 was not trained for {source}-{target} (its pairs: {known})")
    return prefixes[f"{source}-{target}"]


def convert_config(settings: Mapping[str, Any]) -> TransformerConfig:
    feed_forward = settings.get("feed_forward_proj", "relu")
    return TransformerConfig(
        family="t5",
        source_vocabulary_size=settings["vocab_size"],
        target_vocabulary_size=settings["vocab_size"],
        hidden_dim=settings["d_model"],
        intermediate_dim=settings["d_ff"],
        num_heads=settings["num_heads"],
        head_dim=settings["d_kv"],
        encoder_layers=settings["num_layers"],
        decoder_layers=settings.get("num_decoder_layers") or settings["num_layers"],
        activation="gelu_tanh" if feed_forward == "gated-gelu" else feed_forward,
        gated=feed_forward.startswith("gated-"),
        tied_output=settings.get("tie_word_embeddings", True),
        norm_epsilon=settings["layer_norm_epsilon"],
        relative_buckets=settings["relative_attention_num_buckets"],
        relative_max_distance=settings.get("relative_attention_max_distance", 128),
    )


def weight_names(config: TransformerConfig) -> dict[str, str]:
    """Our name for each tensor, to theirs."""
    feed_forward = {"expand": "wi_0", "gate": "wi_1"} if config.gated else {"expand": "wi"}
    sublayers = {
        "self_attention": ("SelfAttention", ATTENTION_NAMES),
        "cross_attention": ("EncDecAttention", ATTENTION_NAMES),
        "feed_forward": ("DenseReluDense", feed_forward | {"contract": "wo"}),
    }
    names = {} if config.tied_output else {"decoder/output_kernel": "lm_head.weight"}
    for stack, depth, order in (
        ("encoder", config.encoder_layers, ["self_attention", "feed_forward"]),
        ("decoder", config.decoder_layers, list(sublayers)),
    ):
        names[f"{stack}.embedding/table"] = "shared.weight"
        names[f"{stack}.final_norm/scale"] = f"{stack}.final_layer_norm.weight"
        names[f"{stack}.positions/table"] = (
            f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        )
        for index in range(depth):
            for place, sublayer in enumerate(order):
                ours, theirs = f"{stack}.{index}.{sublayer}", f"{stack}.block.{index}.layer.{place}"
                module, matrices = sublayers[sublayer]
                names[f"{ours}.norm/scale"] = f"{theirs}.layer_norm.weight"
                for matrix, their_matrix in matrices.items():
                    names[f"{ours}.{matrix}/kernel"] = f"{theirs}.{module}.{their_matrix}.weight"
    return names
