"""The figures on a recurrent model's card, measured on the weights as they are stored."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from webapp.models.recurrent import RecurrentNetwork
from webapp.models.vocabulary import WORD_OR_MARK
from webapp.training.corpus import Pair
from webapp.training.recurrent.datasets import Dataset
from webapp.training.recurrent.loop import likeliest


def score_table(network: RecurrentNetwork, data: Dataset) -> str:
    if data.vocabulary.unit == "character":
        heading = "| Accuracy for each character | Pairs | With padding | Without |"
        parts = {"Training": data.training, "Validation": data.validation}
        measure = accuracies
    else:
        heading = "| BLEU on words, without case or punctuation | Pairs | BLEU-4 | BLEU-1 |"
        trained = {words(pair.source) for pair in data.training}
        parts = {
            "Training": data.training,
            "Filtered test set": data.test,
            "The same, without English that is also in training": [
                pair for pair in data.test if words(pair.source) not in trained
            ],
            "Unfiltered test set": data.unfiltered,
        }
        measure = bleus
    rows = [
        f"| {name} | {len(pairs):,} | {' | '.join(measure(network, data, pairs))} |"
        for name, pairs in parts.items()
        if pairs
    ]
    return "\n".join([heading, "|---|--:|--:|--:|", *rows])


def accuracies(network: RecurrentNetwork, data: Dataset, pairs: Sequence[Pair]) -> list[str]:
    examples = data.examples(pairs)
    right = likeliest(network, examples) == examples.labels
    written = np.arange(right.shape[1]) < examples.lengths[:, None]
    return [f"{right.mean():.1%}", f"{right[written].mean():.1%}"]


def bleus(network: RecurrentNetwork, data: Dataset, pairs: Sequence[Pair]) -> list[str]:
    """The network reads only the words that it knows and has room for. References stay whole."""
    found = [words(data.vocabulary.decode(ids)) for ids in likeliest(network, data.examples(pairs))]
    references = [[words(pair.target) for pair in pairs]]
    metrics = (BLEU(tokenize="none", max_ngram_order=order) for order in (4, 1))
    return [f"{metric.corpus_score(found, references).score:.1f}" for metric in metrics]


def words(text: str) -> str:
    return " ".join(word for word in WORD_OR_MARK.findall(text.lower()) if word[0].isalnum())
