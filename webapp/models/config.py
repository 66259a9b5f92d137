"""The sizes and token conventions of a model, as plain data."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

Formality = Literal["formal", "informal", "auto"]


class Config(BaseModel):
    """Immutable and strict about unknown keys, so that a typing slip in a file is reported."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class TransformerConfig(Config):
    """T5 is pre-norm with relative positions; Marian is post-norm with sinusoids and biases."""

    family: Literal["t5", "marian"]
    source_vocabulary_size: PositiveInt
    target_vocabulary_size: PositiveInt
    hidden_dim: PositiveInt
    intermediate_dim: PositiveInt
    num_heads: PositiveInt
    head_dim: PositiveInt
    encoder_layers: PositiveInt
    decoder_layers: PositiveInt
    activation: Literal["relu", "gelu", "gelu_tanh", "swish"] = "relu"
    gated: bool = False
    tied_output: bool = True
    embedding_scale: float = 1.0
    norm_epsilon: float = 1e-6
    relative_buckets: PositiveInt = 32
    relative_max_distance: PositiveInt = 128


class RecurrentSizes(Config):
    source_vocabulary_size: PositiveInt
    target_vocabulary_size: PositiveInt
    units: PositiveInt
    source_length: PositiveInt
    """Every source is padded to this many symbols."""
    target_length: PositiveInt


class CharLstmConfig(RecurrentSizes):
    family: Literal["char-lstm"] = "char-lstm"


class WordRnnConfig(RecurrentSizes):
    family: Literal["word-rnn"] = "word-rnn"
    embedding_dim: PositiveInt
    dropout: float = Field(0.0, ge=0, lt=1)
    """Of the recurrent layers' inputs, in training."""


RecurrentConfig = CharLstmConfig | WordRnnConfig


class TokenizerConfig(Config):
    prefix: str = ""
    """Put before every source sentence: T5's task, or Marian's `>>xxx<<`."""
    end_id: NonNegativeInt
    start_ids: dict[Formality, NonNegativeInt]
    """The decoder's first token for each register that the model knows."""
    banned_ids: tuple[NonNegativeInt, ...] = ()
    """Never written: the unknown token, padding and control tokens."""
