"""An outside checkpoint in Hugging Face's layout: a local folder, or a name on the hub."""

import json
import pickle
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import (
    HFValidationError,
    RemoteEntryNotFoundError,
    RepositoryNotFoundError,
)
from safetensors import SafetensorError
from safetensors.numpy import load_file

from webapp.store.manifest import ModelError
from webapp.store.weights import Weights

LOCAL_WAY = (
    "download the model's files on another machine, copy that folder here, "
    "and give its path in place of the name"
)


class Checkpoint:
    """Files are downloaded one by one as they are asked for, so no unused format is fetched."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.folder = Path(source) if Path(source).is_dir() else None
        self.name = (self.folder.resolve() if self.folder else Path(source)).name

    def find(self, name: str) -> Path | None:
        if self.folder:
            return self.folder / name if (self.folder / name).is_file() else None
        try:
            return Path(hf_hub_download(self.source, name))
        except RemoteEntryNotFoundError:
            return None
        except (HFValidationError, RepositoryNotFoundError) as error:
            message = f"{self.source} is neither a folder nor a model that the hub offers"
            raise ModelError(f"{message}: check the name, or {LOCAL_WAY}") from error
        # A broken connection comes as any of several types, by the HTTP client and the stage.
        except Exception as error:
            message = f"the hub cannot be reached or refuses {self.source} ({type(error).__name__})"
            raise ModelError(f"{message}: {LOCAL_WAY}") from error

    def read(self, name: str) -> bytes:
        path = self.find(name)
        if path is None:
            raise ModelError(f"{self.source} has no {name}")
        return path.read_bytes()

    def read_json(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.read(name)))
        except (TypeError, ValueError) as error:
            raise ModelError(f"{name} of {self.source} is not a JSON object") from error

    def tensors(self) -> Weights:
        if path := self.find("model.safetensors"):
            try:
                tensors = load_file(path)
            except (SafetensorError, TypeError) as error:
                raise ModelError(f"{path} cannot be read ({error})") from error
            return {name: array.astype(np.float32, copy=False) for name, array in tensors.items()}
        if path := self.find("pytorch_model.bin"):
            return read_torch_file(path)
        raise ModelError(f"{self.source} has neither model.safetensors nor pytorch_model.bin")


def read_torch_file(path: Path) -> Weights:
    try:
        import torch
    except ImportError as error:
        raise ModelError(
            "this model has only pytorch_model.bin, which needs PyTorch to read: "
            "install Enface's `torch` extra, or run `pip install torch`"
        ) from error
    try:
        # weights_only keeps a pickle from running code.
        tensors = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError) as error:
        raise ModelError(f"{path} is damaged, or holds more than plain tensors") from error
    return {name: tensor.float().numpy() for name, tensor in tensors.items()}
