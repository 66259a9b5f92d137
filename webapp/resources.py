"""Where the folders that ship with Enface are: inside the package in a wheel, else beside it."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

BUNDLED_MODELS = ROOT / "model_store"
STATIC = ROOT / "static"
TEMPLATES = ROOT / "templates"
