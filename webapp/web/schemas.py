"""The wire format. These classes validate requests, type replies and make the OpenAPI document."""

import json
import re
from typing import Annotated, Any, Literal, NotRequired

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    WithJsonSchema,
    model_validator,
    with_config,
)
from typing_extensions import TypedDict

from webapp.models.config import Formality
from webapp.translation.languages import language_of
from webapp.translation.results import Options, Status

DOCUMENTED = ConfigDict(use_attribute_docstrings=True)
SURROGATE = re.compile("[\ud800-\udfff]")
MAX_TERM_CHARACTERS = 200


def check_unicode(text: str) -> str:
    if SURROGATE.search(text):
        raise ValueError("it has half of a surrogate pair, which is not valid Unicode")
    return text


def decode_glossary(value: object) -> object:
    """A form can carry an object only as JSON text."""
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise ValueError('it should be a JSON object such as {"tenant": "preneur"}') from None


def refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a whole number")
    return value


Text = Annotated[str, AfterValidator(check_unicode)]
Texts = Annotated[
    Annotated[Text, Tag("")] | Annotated[list[Text], Field(fail_fast=True), Tag("[]")],
    Discriminator(lambda value: "[]" if isinstance(value, list) else ""),
]
Language = Annotated[str, Field(max_length=35), AfterValidator(language_of)]
Term = Annotated[str, Field(max_length=MAX_TERM_CHARACTERS)]
Glossary = Annotated[dict[Term, Term], Field(fail_fast=True), BeforeValidator(decode_glossary)]


class Fields(BaseModel):
    """Unknown fields are ignored, and a null or empty option counts as left out."""

    model_config = DOCUMENTED

    api_key: Annotated[Any, WithJsonSchema({"type": ["string", "null"]})] = Field(None, repr=False)
    """Needed when the server has keys, unless one is sent as a Bearer token."""

    @model_validator(mode="before")
    @classmethod
    def drop_blanks(cls, fields: dict[str, object]) -> dict[str, object]:
        return {
            name: value
            for name, value in fields.items()
            if value is not None and (value != "" or name == "q")
        }


class OptionFields(Fields):
    """What text and documents have in common."""

    source: Language = Field(examples=["en"])
    """The language of the text, or `auto` to detect it."""
    target: Language = Field(examples=["fr"])
    """The language to translate into."""
    model: Annotated[str, Field(max_length=100)] | None = None
    """A name from `/models`. Left out, it is the pair's default."""
    formality: Formality | None = None
    """How to address the reader. Left out, it is formal where the model knows the difference."""
    glossary: Glossary = Field(default_factory=dict)
    """Terms and the translations they must get. In a form, the same object as JSON text."""

    def options(self, source: str) -> Options:
        """`source` is the language of the text, once `auto` has been settled."""
        return Options(
            source, self.target, self.model, formality=self.formality, glossary=self.glossary
        )


class TranslateRequest(OptionFields):
    q: Texts = Field(examples=["The meeting starts at nine."])
    """The text, or a list of texts."""
    format: Literal["text", "html"] = "text"
    """With `html`, tags are kept and move with their words."""
    alternatives: Annotated[int, Field(ge=0), BeforeValidator(refuse_boolean)] = 0
    """How many other translations to offer."""
    details: bool = False
    """Whether to list each sentence with its place, confidence and word alignment."""
    check_language: bool = True
    """Whether to refuse text that is plainly in a language other than the model's."""

    @property
    def texts(self) -> list[str]:
        return self.q if isinstance(self.q, list) else [self.q]


class DetectRequest(Fields):
    q: Text = Field(examples=["Où se trouve la gare la plus proche ?"])
    """The text."""


ErrorCode = Literal[
    "bad_request",
    "busy",
    "internal",
    "key_required",
    "not_found",
    "starting",
    "too_long",
    "unavailable",
    "wrong_language",
]


@with_config(DOCUMENTED)
class ErrorReply(TypedDict):
    error: str
    """The cause, in words."""
    code: ErrorCode
    """The kind of cause, for a program to act on."""
    language: NotRequired[str]
    """With `wrong_language`, the language that the text seems to be in."""


@with_config(DOCUMENTED)
class Detection(TypedDict):
    confidence: float
    """From 0 to 100. It is 0 for short or unclear text, whose language is assumed."""
    language: str


@with_config(DOCUMENTED)
class SentenceDetail(TypedDict):
    """Offsets count code points from the start of the whole text or translation."""

    source: tuple[int, int]
    """Its start and end in the text."""
    target: tuple[int, int]
    """Its start and end in the translation."""
    confidence: float
    """From 0 to 1."""
    status: Status
    alignment: list[tuple[int, int, int, int]]
    """For each translated word, the start and end of its source word, then its own."""
    alternatives: list[str]
    """Other texts that could stand in its place."""


@with_config(DOCUMENTED)
class TranslateReply(TypedDict):
    """When `q` is a list, each field is a list with one entry for each text."""

    translatedText: str | list[str]
    detectedLanguage: NotRequired[Detection | list[Detection]]
    """With `source` set to `auto`."""
    alternatives: NotRequired[list[str] | list[list[str]]]
    """With `alternatives` above 0. There may be fewer than were asked for."""
    sentences: NotRequired[list[SentenceDetail] | list[list[SentenceDetail]]]
    """With `details`."""


@with_config(DOCUMENTED)
class ChunkLine(TypedDict):
    """The next stretch of a translation."""

    index: int
    """Which of the texts it belongs to."""
    text: str
    """A text's stretches, joined, are its translation."""
    progress: float
    """The share of the request that is done, from 0 to 1."""
    detectedLanguage: NotRequired[Detection]
    """With `source` set to `auto`."""
    sentences: NotRequired[list[SentenceDetail]]
    """With `details`, or with `alternatives` above 0."""


class DoneLine(TypedDict):
    """The last line of a complete stream."""

    done: Literal[True]


@with_config(DOCUMENTED)
class LanguageEntry(TypedDict):
    code: str
    name: str
    targets: list[str]
    """The languages that it can be translated into."""


@with_config(DOCUMENTED)
class ModelEntry(TypedDict):
    name: str
    source: str
    target: str
    default: bool
    """Whether it is used when a request for its pair names no model."""
    formality: bool
    """Whether it can choose between formal and informal."""
    classic: bool
    """Whether it is a small recurrent model, which knows only short phrases."""
    size: int
    """In bytes."""
    description: str


class HealthReply(TypedDict):
    status: Literal["ok"]
