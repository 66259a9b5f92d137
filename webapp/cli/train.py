"""`enface train`."""

import math
import shlex
from dataclasses import dataclass
from pathlib import Path

import click

from webapp.assembly import open_store
from webapp.cli.options import EXISTING_PATH, MINUTES, precision_option, seed_option
from webapp.settings import Settings
from webapp.store.folder import ModelContents, StoredModel
from webapp.training.recipe import Recipe, read_recipe
from webapp.training.recurrent.recipe import RecurrentRecipe


@dataclass(frozen=True)
class Order:
    """What any kind of training is given."""

    recipe_name: str
    name: str
    data: tuple[Path, ...]
    folder: Path
    seconds: float
    seed: int
    precision: str

    def command(self, *options: str) -> str:
        """For the card, which may be published and so holds no path of this machine."""
        start = ["enface", "train", Path(self.recipe_name).name, "--data", "CORPORA"]
        end = ["--seed", str(self.seed), "--precision", self.precision]
        return shlex.join([*start, *options, *end])


@click.command()
@click.argument("recipe_name", metavar="RECIPE")
@click.argument("more_data", type=EXISTING_PATH, nargs=-1, metavar="")
@click.option(
    "--data",
    type=EXISTING_PATH,
    multiple=True,
    required=True,
    metavar="PATH...",
    help="The recipe's corpora: files, or folders of them.",
)
@click.option("--dev", type=EXISTING_PATH, multiple=True, help="Pairs to score at each checkpoint.")
@click.option("--name", help="The new model's name.  [default: the recipe's, with -trained]")
@click.option("--from", "start", metavar="MODEL", help="Go on from a model, not the recipe's base.")
@click.option("--tokens", type=click.IntRange(1), help="Target tokens, in place of the recipe's.")
@click.option("--epochs", type=click.IntRange(1), help="The same for a recurrent model.")
@click.option("--minutes", type=MINUTES, help="Save a checkpoint and stop after this long.")
@click.option(
    "--run",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for checkpoints.  [default: runs/NAME]",
)
@seed_option
@precision_option
def train(
    recipe_name: str,
    more_data: tuple[Path, ...],
    data: tuple[Path, ...],
    dev: tuple[Path, ...],
    name: str | None,
    start: str | None,
    tokens: int | None,
    epochs: int | None,
    minutes: float | None,
    folder: Path | None,
    seed: int,
    precision: str,
) -> None:
    """Train a model from RECIPE and add it to the store.

    RECIPE is en-fr, en-es, en-fr-char-lstm, en-es-word-rnn or a TOML file. The same command goes on
    from its last checkpoint.
    """
    recipe = read_recipe(recipe_name)
    name = name or f"{Path(recipe_name).stem}-trained"
    store = open_store(Settings.from_environment())
    store.check_new_name(name)
    folder, seconds = folder or Path("runs", name), 60 * (minutes or math.inf)
    order = Order(recipe_name, name, (*data, *more_data), folder, seconds, seed, precision)

    if isinstance(recipe, Recipe):
        if epochs:
            raise click.UsageError("this recipe counts --tokens, not --epochs")
        model = store.select(recipe.source, recipe.target, start) if start else None
        contents = train_transformer(order, recipe, dev, model, tokens)
    elif dev or start or tokens:
        raise click.UsageError("a recurrent model takes no --dev, --from or --tokens")
    else:
        contents = train_recurrent(order, recipe, epochs)
    if contents:
        click.echo(f"Wrote {store.add(name, contents).path}")
    else:
        click.echo(f"Time is up. Run the same command to go on from the checkpoint in {folder}.")


def train_transformer(
    order: Order,
    recipe: Recipe,
    dev: tuple[Path, ...],
    start: StoredModel | None,
    tokens: int | None,
) -> ModelContents | None:
    if start:
        start.manifest.require_transformer()
    from webapp.training.card import with_card
    from webapp.training.run import Run

    tokens = tokens or recipe.schedule.target_tokens
    schedule = recipe.schedule.model_copy(update={"target_tokens": tokens})
    recipe = recipe.model_copy(update={"schedule": schedule})
    run = Run(recipe, order.data, dev, order.folder, order.seed, order.precision, start)
    trainer = run.train(order.seconds)
    if not trainer.finished:
        return None
    command = order.command(*(["--from", start.name] if start else []), "--tokens", str(tokens))
    return with_card(trainer.result(), order.name, recipe, trainer.progress, command)


def train_recurrent(
    order: Order, recipe: RecurrentRecipe, epochs: int | None
) -> ModelContents | None:
    from webapp.training.recurrent.loop import RecurrentTrainer
    from webapp.training.recurrent.run import read_dataset, trained_model

    recipe = recipe.model_copy(update={"epochs": epochs or recipe.epochs})
    data = read_dataset(recipe, order.data, order.seed)
    trainer = RecurrentTrainer(recipe, data, order.folder, order.seed, order.precision)
    trainer.train(order.seconds)
    if not trainer.finished:
        return None
    return trained_model(trainer, order.name, order.command("--epochs", str(recipe.epochs)))
