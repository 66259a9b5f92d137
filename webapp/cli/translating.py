"""What `enface translate` does, once it knows whether it has text or files."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import click
from tqdm import tqdm

from webapp.assembly import open_translator
from webapp.documents.contents import decode
from webapp.documents.document import Limits, Markup
from webapp.documents.formats import translated_name
from webapp.documents.job import DocumentJob, TranslatedFile
from webapp.errors import EnfaceError
from webapp.models.config import Formality
from webapp.settings import Settings
from webapp.translation.glossary_file import read_glossary
from webapp.translation.languages import language_of
from webapp.translation.results import Options
from webapp.translation.translator import Translator
from webapp.web.languages import USUAL_SOURCE, WrongLanguageError, source_languages
from webapp.web.schemas import TranslateRequest

BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@dataclass
class Choices:
    source: str
    target: str
    model: str | None
    formality: Formality | None
    format: Markup | None
    glossary: Path | None
    check_language: bool
    output: str | None
    overwrite: bool

    def __post_init__(self) -> None:
        self.source, self.target = language_of(self.source), language_of(self.target)
        source = USUAL_SOURCE if self.source == "auto" else self.source
        self._terms = read_glossary(self.glossary, source, self.target) if self.glossary else {}

    def options(self, translator: Translator, text: str, markup: Markup) -> Options:
        """The languages are checked and detected as the API does it."""
        fields = TranslateRequest.model_construct(
            q=text,
            format=markup,
            source=self.source,
            target=self.target,
            model=self.model,
            formality=self.formality,
            glossary=self._terms,
            check_language=self.check_language,
        )
        try:
            (source,) = source_languages(fields, translator.engine.store)
        except WrongLanguageError as error:
            raise EnfaceError(f"{error} (--no-check-language translates it anyway)") from None
        return replace(fields.options(source["language"]), format=markup)


def translate_text(data: bytes, choices: Choices) -> None:
    text = decode(data)
    path = None if choices.output in (None, "-") else Path(choices.output or "")
    check_writable(path, choices)
    with opened(Settings.from_environment()) as translator:
        options = choices.options(translator, text, choices.format or "text")
        with closing(translator.stream([text], options)) as chunks:
            if path:
                write(path, "".join(chunk.text for chunk in chunks).encode(), choices)
            else:
                for chunk in chunks:
                    write(None, chunk.text.encode(), choices)


def translate_files(files: list[Path], choices: Choices) -> None:
    """A file that fails is reported, and the others are still translated."""
    if len(files) > 1 and choices.output and not is_folder(choices.output):
        raise click.UsageError("with several files, -o is a folder: end its name with a slash")
    settings = Settings.from_environment()
    taken = {file.resolve() for file in files} if len(files) > 1 else set()
    failed = False
    with opened(settings) as translator:
        for file in files:
            try:
                translate_file(file, translator, settings.document_limits, choices, taken)
            except (EnfaceError, OSError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                click.echo(f"Error: {shown(file)}: {reason}", err=True)
                failed = True
    if failed:
        raise click.exceptions.Exit(1)


def translate_file(
    file: Path, translator: Translator, limits: Limits, choices: Choices, taken: set[Path]
) -> None:
    limits.check_file(file.stat().st_size)
    job = DocumentJob(file.name, file.read_bytes(), choices.target, limits)
    options = choices.options(translator, job.text, job.markup)
    path = output_path(file, translated_name(file.name, options.source, options.target), choices)
    if path and path.resolve() in taken:
        raise EnfaceError(f"{shown(path)} is another of this command's files or translations")
    check_writable(path, choices)

    with (
        tqdm(desc=shown(file), total=1.0, bar_format=BAR, leave=False, disable=None) as bar,
        closing(job.run(translator, options)) as steps,
    ):
        for step in steps:
            if isinstance(step, TranslatedFile):
                result = step
            else:
                bar.update(step - bar.n)
    write(path, result.data, choices)
    if path:
        taken.add(path.resolve())
        click.echo(shown(path))
    if result.untranslated:
        note = f"sentences that could not be translated, and were kept: {result.untranslated}"
        click.echo(f"{shown(file)}: {note}", err=True)


@contextmanager
def opened(settings: Settings) -> Iterator[Translator]:
    translator = open_translator(settings)
    with closing(translator.engine):
        yield translator


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or Path(output).is_dir()


def output_path(file: Path, name: str, choices: Choices) -> Path | None:
    """None is standard output."""
    if not choices.output:
        return file.with_name(name)
    if choices.output == "-":
        return None
    if not is_folder(choices.output):
        return Path(choices.output)
    Path(choices.output).mkdir(parents=True, exist_ok=True)
    return Path(choices.output, name)


def check_writable(path: Path | None, choices: Choices) -> None:
    """Before the work, which may take many minutes."""
    if path is None:
        return
    if path.is_dir():
        raise EnfaceError(f"{shown(path)} is a folder")
    if os.path.lexists(path) and not choices.overwrite:
        raise EnfaceError(f"{shown(path)} exists (--overwrite replaces it)")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise EnfaceError(f"{shown(path)} cannot be written: its folder is missing or read-only")


def write(path: Path | None, data: bytes, choices: Choices) -> None:
    """Bytes, so that line ends come out as they went in."""
    if path is None:
        click.echo(data, nl=False)
        return
    try:
        with path.open("wb" if choices.overwrite else "xb") as stream:
            stream.write(data)
    except OSError as error:
        raise EnfaceError(f"{shown(path)} cannot be written: {error.strerror}") from None


def shown(path: Path) -> str:
    """A name cannot send control codes to the terminal."""
    name = click.format_filename(path)
    return name if name.isprintable() else repr(name)
