"""The models on offer: the bundled folder and the user's own."""

import logging
import re
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from webapp.errors import EnfaceError
from webapp.resources import BUNDLED_MODELS
from webapp.store.folder import ModelContents, StoredModel, open_model, write_model
from webapp.store.manifest import ModelError

MODEL_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
DEFAULTS_FOLDER = ".defaults"

logger = logging.getLogger(__name__)


class UnknownModelError(EnfaceError):
    """No installed model fits the name or pair asked for."""


def usual_user_folder() -> Path:
    return user_data_path("enface", appauthor=False) / "models"


class ModelStore:
    """The folders as they were when it was made. A user's model hides a bundled namesake."""

    def __init__(self, user_folder: Path, bundled_folder: Path = BUNDLED_MODELS) -> None:
        self.user_folder = user_folder
        self.models: dict[str, StoredModel] = {}
        self._chosen: dict[str, str] = {}
        folders = model_folders(bundled_folder)
        try:
            folders += model_folders(user_folder)
            for choice in (user_folder / DEFAULTS_FOLDER).glob("[!.]*"):
                self._chosen[choice.name] = choice.read_text("utf-8", "replace").strip()
        except OSError as error:
            # A service's user often has no home, or inherits one that is closed to it.
            logger.warning("Skipping %s: it cannot be read (%s)", error.filename, error.strerror)
        for path in folders:
            try:
                self.models[path.name] = open_model(path)
            except ModelError as error:
                logger.warning("Skipping the model in %s: %s", path, error)

    @property
    def defaults(self) -> dict[str, StoredModel]:
        """Each pair's default: the one chosen, else the one named after it, else the first.

        A classic model comes after every Transformer.
        """

        def preference(model: StoredModel) -> tuple[bool, bool, bool, str]:
            pair, name = model.manifest.pair, model.name
            return model.manifest.is_classic, name != self._chosen.get(pair), name != pair, name

        best_last = sorted(self.models.values(), key=preference, reverse=True)
        return dict(sorted({model.manifest.pair: model for model in best_last}.items()))

    def named(self, name: str) -> StoredModel:
        if name not in self.models:
            installed = ", ".join(sorted(self.models)) or "none"
            raise UnknownModelError(f"no model is named {name!r} (installed: {installed})")
        return self.models[name]

    def select(self, source: str, target: str, name: str | None = None) -> StoredModel:
        pair = f"{source}-{target}"
        if name is not None:
            model = self.named(name)
            if model.manifest.pair != pair:
                raise UnknownModelError(
                    f"the model {name} translates {model.manifest.pair}, not {pair}"
                )
            return model
        defaults = self.defaults
        if pair not in defaults:
            installed = ", ".join(defaults) or "none"
            raise UnknownModelError(f"no model translates {pair} (installed pairs: {installed})")
        return defaults[pair]

    def check_new_name(self, name: str) -> None:
        """For commands to call before long work, so that a bad name does not waste it."""
        if not MODEL_NAME.fullmatch(name):
            raise ModelError(f"{name!r} cannot name a model: use letters, digits, '.', '_' and '-'")
        if name in self.models or (self.user_folder / name).exists():
            raise ModelError(f"a model is already named {name}: choose another with --name")

    def add(self, name: str, contents: ModelContents) -> StoredModel:
        self.check_new_name(name)
        self.models[name] = write_model(self.user_folder / name, contents)
        return self.models[name]

    def remove(self, name: str) -> None:
        """Damaged folders can be removed too."""
        path = self.user_folder / name
        if path not in model_folders(self.user_folder):
            self.named(name)
            raise ModelError(f"{name} comes with Enface and cannot be removed")
        # Renamed first, so that an interruption leaves no half model.
        with tempfile.TemporaryDirectory(prefix=".", dir=self.user_folder) as scratch:
            path.rename(Path(scratch, name))
        model = self.models.pop(name, None)
        if model and self._chosen.get(model.manifest.pair) == name:
            del self._chosen[model.manifest.pair]
            (self.user_folder / DEFAULTS_FOLDER / model.manifest.pair).unlink()

    def make_default(self, name: str) -> None:
        manifest = self.named(name).manifest
        pair = manifest.pair
        if manifest.is_classic and not self.defaults[pair].manifest.is_classic:
            raise ModelError(
                f"{name} knows only short phrases, so it cannot be the default beside "
                f"{self.defaults[pair].name}: name it in a request instead"
            )
        choice = self.user_folder / DEFAULTS_FOLDER / pair
        choice.parent.mkdir(parents=True, exist_ok=True)
        choice.write_text(name + "\n", "utf-8")
        self._chosen[pair] = name


def model_folders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_dir())
