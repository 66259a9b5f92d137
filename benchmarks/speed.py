"""Print the table of docs/performance.md: `python -m benchmarks.speed news.tsv`."""

import logging
import platform
import re
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks.measures import MEASURES, Workload
from webapp.inference.cores import usable_cores


def processor() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.*)", details.read_text("utf-8"))
    return named[1] if named else platform.machine()


@click.command()
@click.argument("pairs", type=click.File(encoding="utf-8-sig"))
@click.option("--only", multiple=True, type=click.Choice(list(MEASURES)), help="May be repeated.")
@click.option("--scale", default=1.0, help="The share of the usual work, such as 0.05 for a trial.")
def main(pairs, only: tuple[str, ...], scale: float) -> None:
    """Measure Enface and CTranslate2 on PAIRS: lines of English, a tab and French."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("webapp").setLevel(logging.INFO)
    english, french = zip(
        *(line.strip().split("\t") for line in pairs if line.strip()), strict=True
    )
    work = Workload(english, french, scale)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("ai-edge-litert", "ctranslate2"))
    click.echo(f"{usable_cores()} cores of {processor()}; {libraries}\n")
    click.echo("| Measure | Figures | Result | Target | Met |\n|---|---|---|---|---|")
    for name in only or MEASURES:
        for *cells, met in MEASURES[name](work):
            click.echo(f"| {' | '.join(cells)} | {'yes' if met else '**no**'} |")


if __name__ == "__main__":
    main()
