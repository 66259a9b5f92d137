"""A recipe: what to start from, what to show the model, and for how long."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from webapp.errors import EnfaceError
from webapp.models.config import Config
from webapp.store.manifest import Decoding, LanguageCode, first_problem
from webapp.training.recurrent.recipe import CharLstmRecipe, RecurrentRecipe, WordRnnRecipe

RECIPES = Path(__file__).with_name("recipes")
# Greetings, sign-offs and stock phrases, which the public corpora lack and every mail has.
OFFICE_PHRASES = RECIPES / "office_phrases.tsv"


class VocabularyRecipe(Config):
    size: PositiveInt
    """Rows of the output layer."""
    new_pieces: NonNegativeInt = 0
    """Size of a SentencePiece model of the target language, merged into the base's."""
    letters: str = ""
    """Characters that the model must be able to write."""
    copy_only: bool = False
    """List the pieces that the whole corpora only ever copy, which makes serving quicker."""


class Variations(Config):
    """The chance that an example is changed in each way; see `examples.py`."""

    stand_ins: float = 0.22
    rare_names: float = 0.6
    rare_numbers: float = 0.3
    inline_term: float = 0.08
    no_final_stop: float = 0.07
    lower_case: float = 0.04


class Schedule(Config):
    target_tokens: PositiveInt
    learning_rate: PositiveFloat
    """Adam's step for a tensor, as a share of that tensor's root mean square."""
    register_rate: PositiveFloat | None = None
    """The same for the register tokens, which must soon come to differ from the usual start."""
    warmup_steps: PositiveInt = 40
    decay_share: float = Field(0.4, gt=0, le=1)
    """The last part of the run, in which the rate falls linearly to zero."""
    rows: PositiveInt = 12
    row_tokens: PositiveInt = 96
    """Target tokens in a row of a batch, and so the longest translation trained on."""
    checkpoint_steps: PositiveInt = 150
    label_smoothing: float = Field(0.0, ge=0, lt=1)
    """The share of each label that is spread over all tokens, against overconfidence."""
    averaged_checkpoints: PositiveInt = 2


class Corpus(Config):
    weight: PositiveFloat
    """Its share of the examples, relative to the other corpora."""
    limit: PositiveInt | None = None
    """Use only its first pairs: cleaning what a run will never reach only delays the start."""
    credit: str = ""
    dictionary: bool = False
    """Its pairs are single terms, which also serve to find a word's translation in a sentence."""


class MixtureRecipe(Config):
    source: LanguageCode
    target: LanguageCode
    corpora: dict[str, Corpus]
    variations: Variations = Variations()
    register_repeats: dict[Literal["formal", "informal"], PositiveInt] = Field(default_factory=dict)
    """How many times a corpus holds each pair of a register that the model is slow to learn."""
    rare_letters: str = ""
    """Pairs with one of these letters are repeated too, or the model would confuse them."""


class Recipe(MixtureRecipe):
    description: str = ""
    base: str
    """A T5 checkpoint: a Hugging Face name or a folder."""
    base_terms: str = ""
    prefix: str
    vocabulary: VocabularyRecipe
    schedule: Schedule
    decoding: Decoding = Decoding()


RECIPE_KINDS: dict[str, type[Recipe | RecurrentRecipe]] = {
    "transformer": Recipe,
    "char-lstm": CharLstmRecipe,
    "word-rnn": WordRnnRecipe,
}


def read_recipe(name_or_path: str) -> Recipe | RecurrentRecipe:
    bundled = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = bundled.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise EnfaceError(
            f"no recipe {name_or_path}: give a TOML file or one of {', '.join(bundled)}"
        )
    try:
        fields = tomllib.loads(path.read_text("utf-8-sig"))
        kind = RECIPE_KINDS.get(str(fields.pop("family", "transformer")))
        if kind is None:
            raise EnfaceError(f"{path} is wrong at family: use one of {', '.join(RECIPE_KINDS)}")
        return kind.model_validate(fields)
    except ValidationError as error:
        raise EnfaceError(f"{path} is wrong at {first_problem(error)}") from error
    except ValueError as error:
        raise EnfaceError(f"{path} is not valid UTF-8 TOML ({error})") from error
