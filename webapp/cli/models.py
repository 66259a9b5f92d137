"""`enface models`."""

import re

import click
from tabulate import tabulate

from webapp.assembly import open_store
from webapp.inference.compiling import compile_model
from webapp.settings import Settings
from webapp.store.catalog import ModelStore

RESTART = "Restart the server to see the change."


@click.group()
def models() -> None:
    """List, add and remove models."""


def current_store() -> ModelStore:
    return open_store(Settings.from_environment())


@models.command("list")
def list_models() -> None:
    """Show each model, its pair and size, and whether it is its pair's default."""
    store = current_store()
    defaults = {model.name for model in store.defaults.values()}
    rows = [
        (
            name,
            model.manifest.pair,
            f"{model.size / 1e6:.0f} MB",
            "yes" if name in defaults else "",
            "yes" if model.manifest.supports_formality else "",
            model.manifest.description,
        )
        for name, model in sorted(store.models.items())
    ]
    headers = ("NAME", "PAIR", "SIZE", "DEFAULT", "FORMALITY", "DESCRIPTION")
    click.echo(tabulate(rows, headers, tablefmt="plain", disable_numparse=True))


def parse_pair(_: click.Context, __: click.Parameter, value: str | None) -> tuple[str, str] | None:
    if value is None:
        return None
    if match := re.fullmatch(r"([a-z]{2,3})-([a-z]{2,3})", value.lower()):
        return match[1], match[2]
    raise click.BadParameter("write two language codes, such as en-fr")


@models.command()
@click.argument("source")
@click.option("--name", help="Its name in the store.  [default: the last part of SOURCE]")
@click.option("--pair", callback=parse_pair, help="Such as en-de, for a model that knows several.")
@click.option("--default", "as_default", is_flag=True, help="Make it its pair's default.")
def pull(source: str, name: str | None, pair: tuple[str, str] | None, as_default: bool) -> None:
    """Add a T5 or Marian (OPUS-MT) model from a Hugging Face name or a local folder."""
    from webapp.store.hub import Checkpoint
    from webapp.store.pull import import_checkpoint

    store, checkpoint = current_store(), Checkpoint(source)
    name = name or checkpoint.name
    store.check_new_name(name)
    click.echo(f"Reading {source}", err=True)
    contents = import_checkpoint(checkpoint, pair)
    click.echo("Converting it to int8", err=True)
    model = store.add(name, contents)
    if as_default:
        store.make_default(name)
    role = "the default" if store.defaults[model.manifest.pair] is model else "a choice"
    click.echo(f"Added {name} as {role} for {model.manifest.pair}. {RESTART}")


@models.command()
@click.argument("name")
def default(name: str) -> None:
    """Make NAME the model that its pair uses unless a request names another."""
    store = current_store()
    store.make_default(name)
    click.echo(f"{name} is the default for {store.named(name).manifest.pair}. {RESTART}")


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete a pulled, trained or tuned model."""
    current_store().remove(name)
    click.echo(f"Removed {name}. {RESTART}")


@models.command("compile")
@click.argument("names", nargs=-1)
def compile_models(names: tuple[str, ...]) -> None:
    """Compile these models, or all, so that the server need not when it first starts."""
    settings = Settings.from_environment()
    store = open_store(settings)
    for model in [store.named(name) for name in names or sorted(store.models)]:
        click.echo(f"{model.name}: {compile_model(model, settings.cache_folder)}")
