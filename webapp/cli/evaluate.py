"""`enface evaluate`."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TextIO, get_args

import click

from webapp.assembly import open_translator
from webapp.cli.options import EXISTING_FILE
from webapp.models.config import Formality
from webapp.settings import Settings
from webapp.translation.results import Options


@click.command()
@click.argument("model_name", metavar="MODEL")
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--formality", type=click.Choice(get_args(Formality)), default="auto", show_default=True
)
@click.option("--beam-size", type=click.IntRange(1), help="In place of the model's own.")
@click.option("--length-penalty", type=float, help="In place of the model's own.")
@click.option("--limit", type=click.IntRange(1), help="Score only the first pairs.")
@click.option(
    "--output", type=click.File("w", "utf-8"), help="Write the translations here, one a line."
)
def evaluate(
    model_name: str,
    file: Path,
    formality: Formality,
    limit: int | None,
    output: TextIO | None,
    **decoding: float | None,
) -> None:
    """Print MODEL's BLEU and chrF on the pairs in FILE, through the whole product."""
    from webapp.training.corpus import read_corpus
    from webapp.training.evaluation import score, translate_pairs

    translator = open_translator(Settings.from_environment())
    with closing(translator.engine) as engine:
        model = engine.store.named(model_name)
        given = {name: value for name, value in decoding.items() if value is not None}
        manifest = model.manifest.model_copy(
            update={"decoding": model.manifest.decoding.model_copy(update=given)}
        )
        engine.store.models[model_name] = replace(model, manifest=manifest)
        corpus = read_corpus(file, manifest.source, manifest.target)
        for reason, count in corpus.skipped.most_common():
            click.echo(f"{count:,} skipped: {reason}", err=True)
        pairs = corpus.pairs[:limit]
        options = Options(manifest.source, manifest.target, model=model_name, formality=formality)
        translations = translate_pairs(translator, pairs, options)
    if output:
        output.writelines(f"{translation}\n" for translation in translations)
    scores = score(translations, [pair.target for pair in pairs])
    click.echo(f"{len(pairs):,} pairs, with ’ counted as '")
    click.echo(f"BLEU {scores.bleu:.1f}  {scores.bleu_signature}")
    click.echo(f"chrF {scores.chrf:.1f}  {scores.chrf_signature}")
    click.echo(f"BLEU with ’ left as it is, as in published scores: {scores.unmapped_bleu:.1f}")
