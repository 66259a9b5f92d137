"""`enface translate`."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from webapp.cli.options import EXISTING_FILE

# With no space in it, anything that has a folder or an extension.
PATH_LIKE = re.compile(r"\S*[/\\]\S*|\S*[^\s.]\.[A-Za-z][A-Za-z0-9]*")
# With spaces, only an ending that does not come in prose, as "example.com" does.
NAME_WITH_SPACES = re.compile(
    r"[^\n]*[^\s.]\.(?!(?:com|org|net|edu|gov|io|eu|uk|us|ca|fr|es|js)\Z)[A-Za-z]{2,5}"
)


@click.command()
@click.argument("arguments", metavar="[TEXT | FILE...]", nargs=-1)
@click.option("--to", "target", metavar="LANGUAGE", required=True, help="Such as fr or es.")
@click.option("--from", "source", metavar="LANGUAGE", default="en", help="en by default, or auto.")
@click.option("--model", metavar="NAME", help="A name from `enface models list`.")
@click.option(
    "--formality",
    type=click.Choice(["formal", "informal", "auto"]),
    help="How to address the reader. It is formal by default.",
)
@click.option(
    "--format",
    type=click.Choice(["text", "html"]),
    help="What the text is written in. A file's extension gives its format.",
)
@click.option("--glossary", type=EXISTING_FILE, help="A CSV or TSV file of terms.")
@click.option(
    "--text", "is_text", is_flag=True, help="The argument is text, whatever it looks like."
)
@click.option(
    "--check-language/--no-check-language",
    default=True,
    help="Refuse text that is plainly in another language, which is the default.",
)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="A file or folder to write to, or - for standard output.",
)
@click.option("--overwrite", is_flag=True, help="Replace an output file that exists.")
def translate(arguments: tuple[str, ...], is_text: bool, **options: Any) -> None:
    """Translate TEXT, standard input or files.

    An argument is a FILE if that file exists, or if it looks like a file's name: it ends in an
    extension, or is one word with a slash. So a mistyped name is an error, and is not translated.

    Text goes to standard output. A file (.docx, .pptx, .html, .txt, .srt, .po, .pot) keeps its
    formatting and is written beside the original, named like report.fr.docx.
    """
    files = [] if is_text else find_files(arguments)
    if files and options["format"]:
        raise click.UsageError("--format is for text: a file's extension gives its format")

    from webapp.cli import translating

    choices = translating.Choices(**options)
    if files:
        translating.translate_files(files, choices)
    elif arguments and arguments != ("-",):
        translating.translate_text(os.fsencode(" ".join(arguments) + "\n"), choices)
    else:
        translating.translate_text(sys.stdin.buffer.read(), choices)


def find_files(arguments: tuple[str, ...]) -> list[Path]:
    """The files that the arguments name, or none if they are text."""
    # Path.is_file raises on a text that is too long to be a name.
    missing = [name for name in arguments if not os.path.isfile(name)]  # noqa: PTH113
    if not missing:
        return [Path(name) for name in dict.fromkeys(arguments)]
    if len(arguments) == 1 and not looks_like_a_file(arguments[0]):
        return []
    name = next(filter(looks_like_a_file, missing), missing[0])
    if os.path.isdir(name):  # noqa: PTH112
        raise click.UsageError(f"{name!r} is a folder: name the files in it")
    raise click.UsageError(f"there is no file {name!r} (to translate this as text, add --text)")


def looks_like_a_file(argument: str) -> bool:
    return len(argument) < 1024 and any(
        pattern.fullmatch(argument) for pattern in (PATH_LIKE, NAME_WITH_SPACES)
    )
