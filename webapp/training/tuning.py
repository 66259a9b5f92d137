"""Adapt a model in the store to a company's own translations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from webapp.errors import EnfaceError
from webapp.store.folder import ModelContents, StoredModel
from webapp.training.cleaning import tidy
from webapp.training.copy_only import free_to_write
from webapp.training.corpus import Pair
from webapp.training.mixture import Mixture, encode_pair
from webapp.training.recipe import Corpus, MixtureRecipe, Schedule

FEWEST_PAIRS = 20
HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 200
# Past this, a model learns a small corpus by heart and forgets the rest of the language.
MOST_PASSES = 4
SCHEDULE = Schedule(
    target_tokens=1,
    learning_rate=1.5e-3,
    warmup_steps=10,
    decay_share=0.7,
    rows=6,
    row_tokens=128,
    checkpoint_steps=10**9,
    averaged_checkpoints=1,
)


@dataclass(frozen=True)
class TuningData:
    training: list[Pair]
    held_out: list[Pair]
    skipped: Counter[str]


def split(model: StoredModel, pairs: Sequence[Pair], seed: int) -> TuningData:
    """Hold out whole source sentences, so that none is both trained on and scored."""
    skipped: Counter[str] = Counter()
    usable: dict[Pair, None] = {}
    for pair in (tidy(pair, model.manifest.target) for pair in pairs):
        example = encode_pair(model.tokenizer, pair)
        if example is None:
            skipped["has characters that this model cannot read or write"] += 1
        elif max(len(example.source), len(example.target)) > SCHEDULE.row_tokens:
            skipped[f"longer than {SCHEDULE.row_tokens} tokens"] += 1
        elif pair in usable:
            skipped["repeats an earlier row"] += 1
        else:
            usable[pair] = None
    sources = sorted({pair.source for pair in usable})
    if len(sources) < FEWEST_PAIRS:
        reasons = "".join(f"; {count} skipped: {reason}" for reason, count in skipped.items())
        raise EnfaceError(
            f"tuning needs at least {FEWEST_PAIRS} different sentences, and there are "
            f"{len(sources)}{reasons}"
        )
    count = min(MOST_HELD_OUT, round(len(sources) * HELD_OUT_SHARE))
    held = set(Random(seed).sample(sources, count))
    training = [pair for pair in usable if pair.source not in held]
    return TuningData(training, [pair for pair in usable if pair.source in held], skipped)


def tune(
    model: StoredModel, pairs: list[Pair], folder: Path, seconds: float, seed: int, precision: str
) -> ModelContents:
    """The usual variations go on, so that the model keeps its stand-ins and registers."""
    from webapp.training.loop import Trainer

    start, manifest = free_to_write(model.read(), pairs), model.manifest
    recipe = MixtureRecipe(
        source=manifest.source, target=manifest.target, corpora={"own": Corpus(weight=1)}
    )
    tokens = sum(len(start.tokenizer.encode_target(pair.target)) for pair in pairs)
    schedule = SCHEDULE.model_copy(update={"target_tokens": MOST_PASSES * tokens})
    mixture = Mixture(recipe, {"own": pairs}, start.tokenizer, seed)
    trainer = Trainer(start, mixture, schedule, folder, seed, precision)
    trainer.train({}, seconds, finish_in_time=True)

    summary = f"{model.name} tuned on {len(pairs):,} pairs"
    card = (
        f"# {summary}\n\nIts decoder saw {trainer.progress.target_tokens:,} target tokens of them. "
        f"The model may repeat those pairs: share it only where they may go.\n\n{start.card}"
    )
    described = manifest.model_copy(update={"description": summary})
    return replace(trainer.result(), manifest=described, card=card)
