"""Give a corpus one typography, and drop the pairs that would teach the model to lose text."""

import re
import unicodedata
from collections.abc import Iterable

from webapp.training.corpus import Pair

PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "…": "...", "‑": "-"}
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
)
SENTENCE_BREAK = re.compile(r"[^\W\d_]{4}[.?!]\s+[¿¡]?[A-ZÀ-Ý]")
FRENCH_LIGATURE = re.compile(r"(?<=\b[CcSsVvNnBb])oe(?=u)|(?:\b|(?<=man))oe(?=uvr|il|uf)")
VOSEO = re.compile(r"\b(vos|sos|(ten|quer|pod|sab|hac|cre|deb|conoc)és)\b", re.IGNORECASE)


def clean(pairs: Iterable[Pair], language: str) -> list[Pair]:
    tidied = (tidy(pair, language) for pair in pairs)
    kept = filter(is_faithful, dict.fromkeys(tidied))
    # Informal Spanish is "tú". A model that has read "vos" mixes the two.
    return [pair for pair in kept if language != "es" or not VOSEO.search(pair.target)]


def tidy(pair: Pair, language: str) -> Pair:
    return Pair(plain(pair.source), house_style(pair.target, language))


def plain(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(PLAIN_MARKS).split())
    return re.sub(r"(?<=\w) 's\b", "'s", text)


def house_style(text: str, language: str) -> str:
    """French gets guillemets and a space before high punctuation; Spanish, straight quotes."""
    text = plain(text)
    if language == "es":
        return re.sub(r"« ?| ?»", '"', text)
    if language == "fr":
        text = re.sub(r'"([^"]+)"', r"«\1»", FRENCH_LIGATURE.sub("œ", text))
        text = re.sub(r" ?([?!;:]+)(?=[ »)]|$)", r" \1", text)
        return re.sub(r" ?»", " »", re.sub(r"« ?", "« ", text))
    return text


def is_faithful(pair: Pair) -> bool:
    source, target = pair
    ratio = (len(target) + 15) / (len(source) + 15)
    return (
        bool(source and target)
        and 0.75 <= ratio <= 1.6
        and numbers(source) == numbers(target)
        and len(SENTENCE_BREAK.findall(source)) == len(SENTENCE_BREAK.findall(target))
        and ("?" in source) == ("?" in target)
        and source.count("(") == target.count("(")
        and (source.lower() != target.lower() or len(source.split()) < 3)
        and not (source.isupper() and len(source) > 8)
    )


def numbers(text: str) -> list[str]:
    """Without their separators, which differ between languages."""
    return sorted(re.findall(r"\d+", re.sub(r"(?<=\d)(?:[.,]| (?=\d{3}\b))(?=\d)", "", text)))
