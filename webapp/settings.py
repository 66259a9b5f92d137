"""Every setting, in one table that feeds the flags, the ENFACE_* variables and the docs."""

import difflib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)

from webapp.documents.document import MEGABYTE, Limits
from webapp.errors import EnfaceError
from webapp.inference.compiling import usual_cache_folder
from webapp.store.catalog import usual_user_folder

VARIABLE_PREFIX = "ENFACE_"
# Kubernetes sets these in every pod beside a service named "enface" or "enface-something".
SERVICE_LINK = re.compile(r"ENFACE_(\w+_)?(SERVICE_(HOST|PORT\w*)|PORT_\d+_\w+)")
ORIGIN = re.compile(r"https?://((\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(:\d{1,5})?")
URL_PREFIX = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


class SettingError(EnfaceError):
    """A setting that is misspelt or has a value it cannot take."""


def split_list(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def check_origin(value: str) -> str:
    origin = re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", value.lower().rstrip("/"))
    if origin != "*" and not ORIGIN.fullmatch(origin):
        raise ValueError(f"{value!r} is not an origin such as https://portal.example.com")
    return origin


def check_prefix(value: str) -> str:
    prefix = f"/{value.strip('/')}".rstrip("/")
    if not URL_PREFIX.fullmatch(prefix):
        raise ValueError(f"{value!r} is not a path such as /tools/mt")
    return prefix


def check_folder(path: Path) -> Path:
    path = path.expanduser().absolute()
    try:
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file, not a folder")
    except OSError as error:
        raise ValueError(f"{path} cannot be reached ({error.strerror})") from None
    return path


def check_exists(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"there is no folder {path}")
    return path


Folder = Annotated[Path, AfterValidator(check_folder)]
Origins = Annotated[
    tuple[Annotated[str, AfterValidator(check_origin)], ...], BeforeValidator(split_list)
]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    host: str = "127.0.0.1"
    """The address to listen on. 0.0.0.0 is every address of the machine."""
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    """The port to listen on. 0 picks a free one."""
    access_log: bool = False
    """Write a line to standard output for each request, without its query string."""
    client_timeout_seconds: PositiveInt = 60
    """How long a client may stall, sending its request or reading the reply."""
    shutdown_seconds: PositiveInt = 300
    """How long requests in flight have to finish after SIGTERM."""

    url_prefix: Annotated[str, AfterValidator(check_prefix)] = ""
    """The sub-path, such as /tools/mt, behind a proxy that does not strip it."""
    trusted_proxies: NonNegativeInt = 0
    """How many proxies stand in front. With 0, X-Forwarded-* headers are ignored."""
    frame_ancestors: Origins = ()
    """Other origins that may show the page in a frame, separated by commas."""
    cors_origins: Origins = ()
    """Other origins whose scripts may call the API, separated by commas."""
    api_keys: Annotated[tuple[str, ...], BeforeValidator(split_list), Field(repr=False)] = ()
    """Keys, separated by commas. When set, nothing is translated without one."""

    model_store: Folder = Field(default_factory=usual_user_folder)
    """The folder for pulled and trained models, which are offered beside the bundled ones."""
    glossary_folder: Annotated[Folder, AfterValidator(check_exists)] | None = None
    """A folder of site-wide glossaries, one for each pair, named like en-fr.csv or en-fr.tsv."""
    runtime: Literal["litert", "keras"] = "litert"
    """litert compiles each model once for the CPU. keras runs it as it is, and can use a GPU."""
    cache_folder: Folder = Field(default_factory=usual_cache_folder)
    """Where compiled models are kept."""
    threads: PositiveInt | None = None
    """Threads that run the models. Unset, it is the cores that the process may use."""
    cached_sentences: NonNegativeInt = 2000
    """Recent sentences whose translations are kept in memory. 0 keeps none."""

    queue_limit: PositiveInt = 4000
    """Sentences that may wait for a model before new requests get 429."""
    max_concurrent_requests: PositiveInt = 64
    """Requests that may be translating at once before new ones get 429."""
    max_concurrent_characters: PositiveInt = 500_000
    """Characters of long texts that may be translating at once before new ones get 429."""
    max_concurrent_documents: PositiveInt = 4
    """Documents that may be translating at once before new ones get 429."""
    max_characters: PositiveInt = 100_000
    """Characters in one request, all items together."""
    max_items: PositiveInt = 1000
    """Texts in one request."""
    max_alternatives: NonNegativeInt = 5
    """Alternatives that a request may ask for."""
    max_glossary_terms: NonNegativeInt = 1000
    """Glossary terms in one request."""
    max_html_depth: PositiveInt = 200
    """How deeply HTML elements may nest."""
    max_body_bytes: PositiveInt = 2 * MEGABYTE
    """Bytes in a request's body, checked before it is parsed. Documents have their own limit."""
    max_upload_bytes: PositiveInt = Limits.file_bytes
    """Bytes in an uploaded document."""
    max_unpacked_bytes: PositiveInt = Limits.unpacked_bytes
    """Bytes that a .docx or .pptx file may unpack to."""
    max_document_characters: PositiveInt = Limits.characters
    """Characters to translate in one document."""

    @property
    def document_limits(self) -> Limits:
        return Limits(self.max_upload_bytes, self.max_unpacked_bytes, self.max_document_characters)

    @classmethod
    def from_environment(cls, flags: Mapping[str, object] | None = None) -> Self:
        """The ENFACE_* variables, overridden by any command-line flags."""
        flags = flags or {}
        try:
            return cls.model_validate({**read_variables(os.environ), **flags})
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            where = flag_name(name) if name in flags else variable_name(name)
            reason = problem["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
            raise SettingError(f"{where} is wrong: {reason}") from None


def variable_name(setting: str) -> str:
    return VARIABLE_PREFIX + setting.upper()


def flag_name(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def read_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """An empty variable counts as unset. A slip that could leave the server open is an error."""
    settings = {variable_name(name): name for name in Settings.model_fields}
    values = {}
    for variable, value in environment.items():
        if not variable.startswith(VARIABLE_PREFIX) or is_service_link(variable, value):
            continue
        if variable not in settings:
            (nearest,) = difflib.get_close_matches(variable, settings, n=1, cutoff=0)
            raise SettingError(f"{variable} is not a setting (the nearest is {nearest})")
        if settings[variable] == "api_keys" and not split_list(value):
            raise SettingError(f"{variable} is set but holds no key: give one, or unset it")
        if value.strip():
            values[settings[variable]] = value.strip()
    return values


def is_service_link(variable: str, value: str) -> bool:
    return bool(SERVICE_LINK.fullmatch(variable)) or (
        variable.endswith("_PORT") and value.startswith("tcp://")
    )
