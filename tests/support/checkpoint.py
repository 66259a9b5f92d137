"""A tiny T5 checkpoint in Hugging Face's layout, made without PyTorch."""

import json

from safetensors.numpy import save_file

from tests.support.tiny import PIECES, tiny_model, tiny_pieces
from webapp.store.t5 import weight_names

ROWS = PIECES + 8


def write_t5_checkpoint(folder):
    model = tiny_model(
        source_vocabulary_size=ROWS,
        target_vocabulary_size=ROWS,
        decoder_layers=1,
        num_heads=4,
        intermediate_dim=96,
    )
    config = model.manifest.architecture
    settings = {
        "model_type": "t5",
        "vocab_size": ROWS,
        "d_model": config.hidden_dim,
        "d_ff": config.intermediate_dim,
        "d_kv": config.head_dim,
        "num_heads": config.num_heads,
        "num_layers": 1,
        "layer_norm_epsilon": 1e-6,
        "relative_attention_num_buckets": 32,
        "task_specific_params": {"translation_en_to_fr": {"prefix": "the: "}},
    }
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(settings))
    (folder / "spiece.model").write_bytes(tiny_pieces())
    tensors = {theirs: model.weights[ours] for ours, theirs in weight_names(config).items()}
    save_file(tensors, folder / "model.safetensors")
    return folder
