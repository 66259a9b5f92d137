import keras
import numpy as np


def our_logits(network, source, target):
    batch = {}
    for side, tokens in (("source", source), ("target", target)):
        batch[side] = np.array([tokens], "int32")
        batch[f"{side}_positions"] = np.arange(len(tokens), dtype="int32")[None]
        batch[f"{side}_segments"] = np.ones_like(batch[side])
    return keras.ops.convert_to_numpy(network(batch))[0]
