"""How often a sentence that says "you" comes out in the register asked for.

    python -m benchmarks.formality --to es --words TRAIN.tsv.gz DEV.tsv...

The rules that label the training pairs are the judge, with word lists read from `--words`.
"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path

from webapp.assembly import open_translator
from webapp.settings import Settings
from webapp.training.corpus import Pair, read_corpus
from webapp.training.register import YOU, RegisterRules
from webapp.translation.results import Options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--to", required=True)
    parser.add_argument("--words", required=True, type=Path)
    arguments = parser.parse_args()

    rules = RegisterRules(arguments.to, read_corpus(arguments.words, "en", arguments.to).pairs)
    pairs = [
        pair for path in arguments.files for pair in read_corpus(path, "en", arguments.to).pairs
    ]
    sources = [pair.source for pair in pairs if YOU.search(pair.source)]
    translator = open_translator(Settings.from_environment())
    with closing(translator.engine):
        for asked, other in (("formal", "informal"), ("informal", "formal")):
            results = translator.translate(sources, Options("en", arguments.to, formality=asked))
            labels = Counter(
                rules.label(Pair(source, result.text))
                for source, result in zip(sources, results, strict=True)
            )
            right, wrong = (labels[label] / len(sources) for label in (asked, other))
            print(f"{asked}, {len(sources)} sentences: {right:.0%} as asked, {wrong:.0%} {other}")


if __name__ == "__main__":
    main()
