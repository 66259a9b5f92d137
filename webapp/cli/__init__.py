"""The `enface` command. Each command imports Keras only when it runs, so `--help` is quick."""

import logging
import os
from typing import Any

import click

from webapp.cli.evaluate import evaluate
from webapp.cli.models import models
from webapp.cli.serve import serve
from webapp.cli.train import train
from webapp.cli.translate import translate
from webapp.cli.tune import tune
from webapp.errors import EnfaceError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EnfaceError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}") from error


@click.group(cls=Commands, commands=[serve, translate, models, train, tune, evaluate])
@click.version_option(package_name="enface")
def main() -> None:
    """Enface, a self-hosted translator."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("webapp").setLevel(logging.INFO)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    # The hub client logs every retry; the error that follows says all that matters in a line.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
