"""`enface train`."""

import math
import time
from pathlib import Path

import click

from webapp.training.recipe import read_recipe

EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("recipe_name", metavar="RECIPE")
@click.option("--data", type=EXISTING, multiple=True, required=True)
@click.option("--dev", type=EXISTING, multiple=True)
@click.option("--tokens", type=click.IntRange(1))
@click.option("--minutes", type=click.FloatRange(0), default=math.inf)
@click.option("--seed", default=0)
@click.option("--run", "folder", type=click.Path(path_type=Path))
@click.option("--precision", default="float32")
def train(recipe_name, data, dev, tokens, minutes, seed, folder, precision) -> None:
    from webapp.training.run import Run

    recipe = read_recipe(recipe_name)
    if tokens:
        schedule = recipe.schedule.model_copy(update={"target_tokens": tokens})
        recipe = recipe.model_copy(update={"schedule": schedule})
    Run(recipe, data, dev, folder, seed, precision).train(time.monotonic() + 60 * minutes)
