"""What the rules cost in BLEU, and whether sentences marked unsure really score lower.

    python -m benchmarks.text_quality --to fr DEV.tsv... [--limit 500] [--model NAME]

Each file has a source sentence, a tab and its reference on every line.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import mean

import sacrebleu

from benchmarks.bare import bare_translations
from webapp.assembly import open_translator
from webapp.inference.interface import SentenceModel
from webapp.settings import Settings
from webapp.training.corpus import read_corpus
from webapp.training.evaluation import score
from webapp.translation.results import Options, Translation
from webapp.translation.stand_ins import STAND_IN_SETS

THRESHOLDS = (0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7)
TEMPLATES = [
    "{0} of {1} selected",
    "Press {0} to save.",
    "{0} have you seen this?",
    "I sent {0} to {1} yesterday.",
    "See {0} or write to {1}.",
    "Open {0} and run {1} before you leave.",
    "{0} joined the {1} group yesterday.",
    "Could not open {0}: {1}",
    "{0} will meet {1} in {2} tomorrow.",
    "Welcome back, {0}!",
]


def report_marks(translations: list[Translation], references: list[str]) -> None:
    """On the lines that are one sentence, by mean sentence chrF."""
    scored = [
        (each.sentences[0], sacrebleu.sentence_chrf(each.text, [reference]).score)
        for each, reference in zip(translations, references, strict=True)
        if len(each.sentences) == 1
    ]
    for threshold in THRESHOLDS:
        below = [chrf for sentence, chrf in scored if sentence.confidence < threshold]
        above = [chrf for sentence, chrf in scored if sentence.confidence >= threshold]
        if below and above:
            print(
                f"  confidence below {threshold:.2f}: {len(below) / len(scored):4.0%} of sentences,"
                f" chrF {mean(below):.1f} against {mean(above):.1f}"
            )


def report_stand_ins(model: SentenceModel) -> None:
    for names, _ in STAND_IN_SETS:
        sentences = [template.format(*names) for template in TEMPLATES]
        results = zip(sentences, bare_translations(model, sentences), strict=True)
        kept = sum(
            all(found.count(name) == sentence.count(name) for name in names)
            for sentence, found in results
        )
        print(f"Stand-ins like {names[0]} all come back in {kept} of {len(sentences)} sentences.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--to", required=True)
    parser.add_argument("--model")
    parser.add_argument("--limit", type=int, default=500, help="lines from each file")
    arguments = parser.parse_args()

    translator = open_translator(Settings.from_environment())
    name = translator.engine.store.select("en", arguments.to, arguments.model).name
    model = translator.engine.model(name)
    for path in arguments.files:
        rows = read_corpus(path, "en", arguments.to).pairs[: arguments.limit]
        sources, references = [row[0] for row in rows], [row[1] for row in rows]
        bare = bare_translations(model, sources)
        ruled = translator.translate(sources, Options("en", arguments.to, name, formality="auto"))
        before, after = (
            score(texts, references).bleu for texts in (bare, [each.text for each in ruled])
        )
        statuses = Counter(sentence.status for each in ruled for sentence in each.sentences)
        print(f"{path.name}, {len(rows)} lines, {name}: {dict(statuses)}")
        print(f"  BLEU {before:.2f} bare, {after:.2f} with the rules ({after - before:+.2f})")
        report_marks(ruled, references)
    report_stand_ins(model)
    translator.engine.close()


if __name__ == "__main__":
    main()
