"""Build a model's Keras network. Importing this starts Keras, so a compiled server never does."""

from webapp.models.transformer import Transformer
from webapp.store.folder import ModelContents
from webapp.store.manifest import ModelError


def build_network(contents: ModelContents) -> Transformer:
    """A known class filled with arrays: a model folder can never run code."""
    network = Transformer(contents.manifest.architecture)
    for name, variable in network.named_weights().items():
        array = contents.weights.get(name)
        if array is None or array.shape != tuple(variable.shape):
            raise ModelError(f"the weights do not fit the architecture in model.json, at {name}")
        variable.assign(array)
    return network
