"""Build a model's Keras network. Importing this starts Keras, so a compiled server never does.

Each is a known class filled with arrays: a model folder can never run code.
"""

from collections.abc import Mapping

from webapp.models.config import RecurrentConfig
from webapp.models.layers import Tensor
from webapp.models.recurrent import RecurrentNetwork, recurrent_network
from webapp.models.transformer import Transformer
from webapp.store.folder import ModelContents
from webapp.store.manifest import ModelError
from webapp.store.weights import Weights


def build_network(contents: ModelContents) -> Transformer:
    network = Transformer(contents.manifest.require_transformer())
    fill(network.named_weights(), contents.weights)
    return network


def build_recurrent_network(contents: ModelContents) -> RecurrentNetwork:
    config = contents.manifest.architecture
    assert isinstance(config, RecurrentConfig)
    network = recurrent_network(config)
    fill(network.named_weights(), contents.weights)
    return network


def fill(variables: Mapping[str, Tensor], weights: Weights) -> None:
    for name, variable in variables.items():
        array = weights.get(name)
        if array is None or array.shape != tuple(variable.shape):
            raise ModelError(f"the weights do not fit the architecture in model.json, at {name}")
        variable.assign(array)
