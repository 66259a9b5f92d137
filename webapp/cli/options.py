"""Options that several commands share."""

from pathlib import Path

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
MINUTES = click.FloatRange(0, min_open=True)

seed_option = click.option("--seed", default=0, help="Fixes the order and variation of examples.")
precision_option = click.option(
    "--precision",
    type=click.Choice(["float32", "mixed_bfloat16"]),
    default="float32",
    show_default=True,
    help="mixed_bfloat16 is faster on a GPU or a CPU with bfloat16, and far slower elsewhere.",
)
