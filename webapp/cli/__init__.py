"""The `enface` command. Each command imports what it needs when it runs, so `--help` is quick."""

from typing import Any

import click

from webapp.cli.train import train
from webapp.errors import EnfaceError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EnfaceError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, commands=[train])
@click.version_option(package_name="enface")
def main() -> None:
    """Enface, a self-hosted translator."""
