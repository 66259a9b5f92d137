"""Recipes for the recurrent models. A file's `family` is `char-lstm` or `word-rnn`."""

from pydantic import Field, PositiveFloat, PositiveInt

from webapp.models.config import Config
from webapp.store.manifest import LanguageCode


class CommonRecipe(Config):
    source: LanguageCode
    target: LanguageCode
    description: str = ""
    corpus: str
    """The file to use, by its name up to the first dot, when `--data` gives several."""
    credit: str = ""
    units: PositiveInt
    batch_size: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    decay_share: float = Field(0.0, ge=0, le=1)
    """The last part of the run, in which the rate falls linearly to zero."""
    validation_share: float = Field(0.2, gt=0, lt=1)
    unsure_below: float = Field(0.5, ge=0, le=1)


class CharLstmRecipe(CommonRecipe):
    pairs: PositiveInt | None = None
    """Use only the file's first pairs."""


class WordRnnRecipe(CommonRecipe):
    embedding_dim: PositiveInt
    dropout: float = Field(0.0, ge=0, lt=1)
    frequent_share: float = Field(0.2, gt=0, le=1)
    """Keep the pairs whose words are all in this share of the words, most frequent first."""
    longest: PositiveInt | None = None
    """Leave out pairs with more words and marks than this on either side."""
    test_share: float = Field(0.2, gt=0, lt=1)


RecurrentRecipe = CharLstmRecipe | WordRnnRecipe
