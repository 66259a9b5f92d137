"""The model card that a training run writes."""

from dataclasses import replace

from webapp.store.folder import ModelContents
from webapp.training.checkpoints import Progress
from webapp.training.recipe import Recipe


def with_card(
    model: ModelContents, name: str, recipe: Recipe, progress: Progress, command: str
) -> ModelContents:
    total = sum(corpus.weight for corpus in recipe.corpora.values())
    corpora = "\n".join(
        f"| {corpus_name} | {corpus.weight / total:.1%} | {corpus.credit} |"
        for corpus_name, corpus in recipe.corpora.items()
    )
    dev_losses = progress.history[-1].dev_losses
    losses = ", ".join(f"{dev_name} {loss:.3f}" for dev_name, loss in dev_losses.items())
    card = f"""# {name}

{recipe.description}. Fine-tuned from `{recipe.base}` ({recipe.base_terms}), encoder frozen.

## Training

    {command}

{progress.target_tokens:,} target tokens in {progress.step:,} steps, which took \
{progress.seconds / 60:.0f} minutes ({progress.processor_seconds / 60:.0f} of processor time).
Dev loss for each token: {losses or "not measured"}.

## Data

| Corpus | Share of examples | Credit and terms |
|---|--:|---|
{corpora}
"""
    return replace(model, card=card)
