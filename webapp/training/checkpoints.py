"""All that a killed run needs to go on from where it was."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import BaseModel, Field
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from webapp.errors import EnfaceError
from webapp.models.layers import Tensor
from webapp.store.weights import Weights

Record = TypeVar("Record", bound=BaseModel)


class Measurement(BaseModel):
    target_tokens: int
    loss: float
    dev_losses: dict[str, float] = Field(default_factory=dict)
    dev_chrf: dict[str, float] = Field(default_factory=dict)

    def __str__(self) -> str:
        dev = "".join(
            f"; {name}: loss {self.dev_losses[name]:.3f}, chrF {chrf:.1f}"
            for name, chrf in self.dev_chrf.items()
        )
        return f"{self.target_tokens:,} tokens: loss {self.loss:.3f}{dev}"


class Progress(BaseModel):
    step: int = 0
    target_tokens: int = 0
    seconds: float = 0.0
    processor_seconds: float = 0.0
    drawn: dict[str, int] = Field(default_factory=dict)
    history: list[Measurement] = Field(default_factory=list)


class Checkpoints:
    def __init__(self, folder: Path, kept: int) -> None:
        self.folder, self.kept = folder, kept

    def paths(self) -> list[Path]:
        return sorted(self.folder.glob("step-*.safetensors"))

    def save(self, variables: Sequence[Tensor], step: int, progress: BaseModel) -> None:
        draft = self.folder / "draft.safetensors"
        arrays = {variable.path: np.asarray(variable.numpy(), order="C") for variable in variables}
        save_file(arrays, draft, metadata={"progress": progress.model_dump_json()})
        draft.replace(self.folder / f"step-{step:08}.safetensors")
        for old in self.paths()[: -self.kept]:
            old.unlink()

    def restore(self, variables: Sequence[Tensor], kind: type[Record]) -> Record | None:
        if not self.paths():
            return None
        with safe_open(self.paths()[-1], "numpy") as file:
            shapes = {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
            if shapes != {variable.path: list(variable.shape) for variable in variables}:
                raise EnfaceError(f"{self.folder} holds a run of another model: use another --run")
            for variable in variables:
                variable.assign(file.get_tensor(variable.path))
            return kind.model_validate_json(file.metadata()["progress"])

    def averaged(self, start: Weights) -> Weights:
        """The starting weights, with each trained one replaced by its mean over the checkpoints."""
        saved = [load_file(path) for path in self.paths()]
        return {
            name: np.mean([arrays[name] for arrays in saved], axis=0) if name in saved[0] else array
            for name, array in start.items()
        }
