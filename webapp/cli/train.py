"""`enface train`."""

import math
import os
import shlex
from pathlib import Path

import click

from webapp.assembly import open_store
from webapp.cli.options import EXISTING_PATH, MINUTES, precision_option, seed_option
from webapp.settings import Settings
from webapp.training.recipe import read_recipe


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
    minutes: float | None,
    folder: Path | None,
    seed: int,
    precision: str,
) -> None:
    """Train a model from RECIPE (en-fr, en-es or a TOML file) and add it to the store.

    The same command goes on from its last checkpoint.
    """
    recipe = read_recipe(recipe_name)
    if tokens:
        schedule = recipe.schedule.model_copy(update={"target_tokens": tokens})
        recipe = recipe.model_copy(update={"schedule": schedule})
    name = name or f"{Path(recipe_name).stem}-trained"
    store = open_store(Settings.from_environment())
    store.check_new_name(name)
    model = store.select(recipe.source, recipe.target, start) if start else None

    # Run side by side, TensorFlow's operations add up in a varying order, and no run would repeat.
    os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")
    from webapp.training.card import with_card
    from webapp.training.run import Run

    folder = folder or Path("runs", name)
    run = Run(recipe, (*data, *more_data), dev, folder, seed, precision, model)
    trainer = run.train(60 * (minutes or math.inf))
    if not trainer.finished:
        click.echo(f"Time is up. Run the same command to go on from the checkpoint in {folder}.")
        return
    # The card may be published, so it holds no path of this machine.
    command = ["enface", "train", Path(recipe_name).name, "--data", "CORPORA"]
    command += ["--from", start] if start else []
    command += ["--tokens", str(recipe.schedule.target_tokens), "--seed", str(seed)]
    command += ["--precision", precision]
    contents = with_card(trainer.result(), name, recipe, trainer.progress, shlex.join(command))
    click.echo(f"Wrote {store.add(name, contents).path}")
