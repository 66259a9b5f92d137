"""`enface tune`."""

import tempfile
from contextlib import closing
from pathlib import Path

import click

from webapp.assembly import open_translator
from webapp.cli.options import EXISTING_FILE, MINUTES, precision_option, seed_option
from webapp.settings import Settings
from webapp.translation.results import Options


@click.command()
@click.argument("model_name", metavar="MODEL")
@click.option(
    "--data",
    type=EXISTING_FILE,
    required=True,
    help="Your translations: TSV, CSV or TMX; plain, gzip or zip.",
)
@click.option("--name", required=True, help="The new model's name.")
@click.option("--minutes", type=MINUTES, default=8, show_default=True, help="Time for training.")
@seed_option
@precision_option
def tune(model_name: str, data: Path, name: str, minutes: float, seed: int, precision: str) -> None:
    """Adapt MODEL to your own translations, and add the result to the store."""
    from webapp.training import tuning
    from webapp.training.corpus import read_corpus
    from webapp.training.evaluation import score, translate_pairs

    translator = open_translator(Settings.from_environment())
    with closing(translator.engine) as engine:
        model = engine.store.named(model_name)
        model.manifest.require_transformer()
        engine.store.check_new_name(name)
        source, target = model.manifest.source, model.manifest.target
        corpus = read_corpus(data, source, target)
        parts = tuning.split(model, corpus.pairs, seed)
        click.echo(f"{len(parts.training):,} pairs to train on, {len(parts.held_out):,} held out")
        for reason, count in (corpus.skipped + parts.skipped).most_common():
            click.echo(f"{count:,} skipped: {reason}")

        def held_out_chrf(name: str) -> float:
            options = Options(source, target, model=name, formality="auto")
            translations = translate_pairs(translator, parts.held_out, options)
            return score(translations, [pair.target for pair in parts.held_out]).chrf

        before = held_out_chrf(model_name)
        click.echo(f"chrF before: {before:.1f}")
        with tempfile.TemporaryDirectory(prefix="enface-") as folder:
            tuned = tuning.tune(model, parts.training, Path(folder), 60 * minutes, seed, precision)
        click.echo(f"Wrote {engine.store.add(name, tuned).path}")
        after = held_out_chrf(name)
    click.echo(f"chrF after: {after:.1f}")
    if after > before:
        click.echo(f"To serve it by default: enface models default {name}")
    else:
        click.echo(f"It is no better than {model_name}. To drop it: enface models remove {name}")
