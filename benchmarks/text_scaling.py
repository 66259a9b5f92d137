"""Shows that the rules' time is linear in the text, on ordinary and on awkward input.

    python -m benchmarks.text_scaling

The model is a stub that answers at once, so only the rules are timed, in CPU seconds.
"""

import argparse
import re
import time
from types import SimpleNamespace
from typing import cast

from webapp.assembly import open_store
from webapp.inference.engine import Engine
from webapp.inference.interface import Hypothesis, InTurn, Searches, SentenceModel
from webapp.settings import Settings
from webapp.translation.results import Options
from webapp.translation.translator import Translator

WORD = re.compile(r"\b(?!preneur)([a-z]+)\b")
PROSE = "The tenant paid €1,318.45 for {count} boxes on Monday, and wrote to us. "
UNITS = {
    "text": [
        *"{.'\"([*_`%\\/@<&:-1a \n字😀🇫\u0301",
        *["{{a}", "{word ", "a.", "Go. ", "word ", "word\n", "> ", "- ", "1,", "1 ", "1. "],
        *["WORD-", "word/", "word\\", "a_", "a@", "a1", "aB", "*word ", "[word](", "<word "],
        *["%s word ", '"Go on. ', "http://a(", "```\n", "the long line goes on and on and\n"],
        PROSE,
    ],
    "html": [
        *["<", "<a ", "<!--", "&amp;", "</b>word ", "<b>word</b> ", "<b>1</b>", "<i></i>"],
        *["<p>word", "<img>word ", '<img alt="word">', "a</>", " ", "\r\n"],
        f"<p><b>{PROSE}</b> See <a href='#'>our guide</a>.</p>",
    ],
}


class Stub:
    def __init__(self, real: SentenceModel) -> None:
        self.can_copy, self.fits = real.can_copy, real.fits

    def searches(self, formality: str) -> Searches:
        return InTurn(lambda request: [Hypothesis(WORD.sub(r"\1o", request.sentence), -0.1)])


def seconds(translator: Translator, text: str, options: Options) -> float:
    start = time.process_time()
    translator.translate([text], options)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=100_000)
    size = parser.parse_args().characters

    real = Engine(open_store(Settings.from_environment()))
    engine = SimpleNamespace(store=real.store, model=lambda name: Stub(real.model(name)))
    translator = Translator(cast(Engine, engine))
    rows = []
    for form in ("text", "html"):
        options = Options(
            "en", "fr", format=form, glossary={"tenant": "preneur", "word word list": "c"}
        )
        seconds(translator, PROSE, options)
        for unit in UNITS[form]:
            texts = (f"See {unit * (length // len(unit))} now." for length in (size // 10, size))
            tenth, whole = (seconds(translator, text, options) for text in texts)
            rows.append((whole, whole / tenth))
            print(f"{form} {unit[:40]!r:44} {whole:6.2f} s  x{whole / tenth:.1f}", flush=True)
    growth = max(ratio for whole, ratio in rows if whole >= 0.5)
    print(f"{len(rows)} inputs of {size:,} characters: the slowest takes {max(rows)[0]:.2f} s.")
    print(f"Of those that take over 0.5 s, the worst takes {growth:.1f} times as long as a tenth.")


if __name__ == "__main__":
    main()
