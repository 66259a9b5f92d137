"""Put an informal Spanish sentence in the formal, since corpora have few formal ones."""

import re

from webapp.training.spanish_verbs import Order, SpanishVerbs

WORD = re.compile(r"[^\W\d_]+")
PRONOUNS = {
    "tú": "usted",
    "ti": "usted",
    "contigo": "con usted",
    "tu": "su",
    "tus": "sus",
    "tuyo": "suyo",
    "tuya": "suya",
    "tuyos": "suyos",
    "tuyas": "suyas",
}
OBJECTS = ("lo", "la", "los", "las")
BEFORE_PLURAL = re.compile(r"de|con|en|\w*[oau]s|tres")
NOT_VERBS = {
    "es",
    "las",
    "más",
    "antes",
    "gracias",
    "después",
    "este",
    "triste",
    "inglés",
    "francés",
}


def to_usted(sentence: str, verbs: SpanishVerbs, order: Order | None) -> str | None:
    """None where a word may be informal and its formal form is not sure."""
    words = WORD.findall(sentence.lower())
    formal = [_formal(words, index, verbs, order) for index in range(len(words))]
    if None in formal or formal == words:
        return None
    if words[0] == "eres" and "tú" not in words:
        formal[0] = "usted es"
    replacements = iter(formal)

    def rewrite(match: re.Match[str]) -> str:
        word = next(replacements) or ""
        if word == match[0].lower():
            return match[0]
        return word[0].upper() + word[1:] if match[0][0].isupper() else word

    return WORD.sub(rewrite, sentence)


def _formal(words: list[str], index: int, verbs: SpanishVerbs, order: Order | None) -> str | None:
    word, before = words[index], words[index - 1] if index else ""

    def has_tu_as_subject(start: int, stop: int) -> bool:
        places = range(max(start, 0), min(stop, len(words)))
        return any(verbs.is_second_person(words[at], words[at - 1]) for at in places)

    if order and word == order.word and words.index(word) == index:
        return order.formal
    if word in PRONOUNS:
        return PRONOUNS[word]
    if word == "te":
        following = words[index + 1 : index + 3]
        is_reflexive = has_tu_as_subject(index + 1, index + 2)
        is_order = order is not None and order.word in following
        return "se" if is_reflexive or is_order or set(following[:1]) & {*OBJECTS} else "le"
    if attached := verbs.with_attached_te(word):
        verb, pronoun = attached[1], attached[2] or ""
        if pronoun or has_tu_as_subject(index - 3, index):
            return f"{verb}se{pronoun}"
        takes_object = sum(verbs.words[verb + each] for each in ("le", *OBJECTS))
        return f"{verb}le" if takes_object > verbs.words[verb + "se"] else None
    if not word.endswith(("as", "es", "ás", "és", "ste")) or word in NOT_VERBS:
        return word
    is_plural = BEFORE_PLURAL.fullmatch(before) and word.endswith("s")
    if not verbs.is_second_person(word, before):
        return word if is_plural else None
    return None if is_plural and before not in ("lo", "nos") else verbs.third_person(word)
