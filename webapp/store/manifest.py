"""`model.json`: all that is needed to build a model, as plain data."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt, StringConstraints, ValidationError

from webapp.errors import EnfaceError
from webapp.models.config import Config, RecurrentConfig, TokenizerConfig, TransformerConfig

FORMAT_VERSION = 1
MANIFEST_FILE = "model.json"

LanguageCode = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]


class ModelError(EnfaceError):
    """A model folder or checkpoint that cannot be used."""


class Decoding(Config):
    beam_size: PositiveInt = 4
    length_penalty: float = 1.0
    """A hypothesis is ranked by its log-probability over its length to this power."""
    max_source_tokens: PositiveInt = 96
    """A longer sentence is cut at clause boundaries first."""
    unsure_below: float = Field(0.5, ge=0, le=1)
    """A sentence with less confidence is marked. `benchmarks/text_quality.py` helps to choose."""


class Manifest(Config):
    format_version: int = FORMAT_VERSION
    source: LanguageCode
    target: LanguageCode
    description: str = ""
    architecture: TransformerConfig | RecurrentConfig = Field(discriminator="family")
    tokenizer: TokenizerConfig
    decoding: Decoding = Decoding()
    checksums: dict[FileName, str] = Field(default_factory=dict)
    """SHA-256 of each weights and tokenizer file."""

    @property
    def pair(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def is_classic(self) -> bool:
        """Whether it is one of the small recurrent models, which know only short phrases."""
        return not isinstance(self.architecture, TransformerConfig)

    def require_transformer(self) -> TransformerConfig:
        if not isinstance(self.architecture, TransformerConfig):
            raise ModelError(f"this needs a Transformer, not a {self.architecture.family} model")
        return self.architecture

    @property
    def supports_formality(self) -> bool:
        return "formal" in self.tokenizer.start_ids


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST_FILE).read_bytes())
    except OSError as error:
        raise ModelError(f"{MANIFEST_FILE} cannot be read ({error.strerror})") from error
    except ValueError as error:
        raise ModelError(f"{MANIFEST_FILE} is not valid JSON ({error})") from error
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ModelError(
            f"it has format version {version} and this Enface reads up to {FORMAT_VERSION}: "
            "upgrade Enface to use it"
        )
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        raise ModelError(f"{MANIFEST_FILE} is wrong at {first_problem(error)}") from error


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or 'the top level'}: {problem['msg']}"
