"""As much Spanish conjugation as telling tú from usted takes. Each guess is checked in a corpus."""

import re
from collections import Counter
from typing import Literal, NamedTuple

UNACCENTED = str.maketrans("áéíóú", "aeiou")
ORDER = re.compile(
    r"^\W*(?:(?:por favor|solo|sólo|ahora|luego|siempre),? )*"
    r"(no |nunca )?(?:(?:me|se|te|nos|l[oae]s?) )*(\w+)"
)
CLITICS = (re.compile(r"$"), re.compile(r"l[oae]s?$"), re.compile(r"(me|te|se|nos)(l[oae]s?)?$"))
ATTACHED_TE = re.compile(r"(\w*(?:[aeiáéí]r|ndo)|\w*[áéíóú]\w+[ae])te(l[oa]s?)?")
SECOND_PERSON_ENDING = re.compile(r"([aei]r[áí]as?|[aei]rás|[ai]ste|abas|ías|ieras|aras|[aeáé]s)$")
# After these, a word in -as or -es is a verb and not a plural.
BEFORE_VERB = {"no", "que", "me", "te", "le", "lo", "nos", "si", "cuando", "nunca", "qué", "ya"}
# What a verb's stem may be in the infinitive, given its stem in an order: pued- for pod-.
STEM_CHANGES = (
    *(("", ""), ("ue", "o"), ("ue", "u"), ("ie", "e"), ("i", "e")),
    *(("qu", "c"), ("gu", "g"), ("c", "z"), ("zc", "c"), ("j", "g"), ("y", ""), ("ig", "egu")),
)
# How a stem may end in a formal order, by the vowel of the informal one: busca, busque.
RESPELLINGS = {
    "a": (("c", "que"), ("g", "gue"), ("z", "ce"), ("", "e")),
    "e": (("c", "zca"), ("c", "za"), ("g", "ja"), ("gu", "ga"), ("", "a")),
}
# Each formal order has the accent that it takes before a pronoun.
IRREGULAR_ORDERS = {
    "haz": "hága",
    "da": "de",
    "ven": "vénga",
    "pon": "pónga",
    "ten": "ténga",
    "sal": "sálga",
    "di": "díga",
    "ve": "váya",
    "se": "séa",
    "manten": "manténga",
    "trae": "tráiga",
}
IRREGULAR_FORMAL_ORDERS = {each.translate(UNACCENTED) for each in IRREGULAR_ORDERS.values()} - {
    "de"
}
IRREGULAR_THIRD_PERSON = {
    "eres": "es",
    "fuiste": "fue",
    "viste": "vio",
    "diste": "dio",
    "hiciste": "hizo",
    "dijiste": "dijo",
    "tuviste": "tuvo",
    "estuviste": "estuvo",
    "obtuviste": "obtuvo",
    "pudiste": "pudo",
    "pusiste": "puso",
    "quisiste": "quiso",
    "viniste": "vino",
    "supiste": "supo",
    "trajiste": "trajo",
    "pediste": "pidió",
    "dormiste": "durmió",
    "sentiste": "sintió",
    "conseguiste": "consiguió",
    "has": "ha",
    "vas": "va",
    "ves": "ve",
}
IRREGULAR_SECOND_PERSON = {*IRREGULAR_THIRD_PERSON, "veas"} | {
    order + "s" for order in IRREGULAR_FORMAL_ORDERS
}


class Order(NamedTuple):
    register: Literal["formal", "informal"]
    word: str
    formal: str | None = None
    """The same word to usted, if it is informal and that is known."""


class SpanishVerbs:
    """`words` counts the pairs that have each word, and `with_you` those of them that say "you"."""

    def __init__(self, words: Counter[str], with_you: Counter[str]) -> None:
        self.words = words
        self._second_person = IRREGULAR_SECOND_PERSON | {
            word
            for word, count in with_you.items()
            if word.endswith(("as", "es", "ás", "és", "ste"))
            and count >= 0.7 * words[word]
            and ((count >= 8 and count > 0.85 * words[word]) or self._looks_second_person(word))
        }
        self._third_person = {self.third_person(word) for word in self._second_person}

    def is_second_person(self, word: str, before: str) -> bool:
        if word in self._second_person:
            return True
        if word.endswith("rás"):
            return word not in ("atrás", "detrás")
        is_rare_past = word.endswith("ste") and self.words[word] < 3
        may_be_verb = is_rare_past or (before in BEFORE_VERB and word.endswith("s"))
        return may_be_verb and self._looks_second_person(word)

    def is_third_person(self, word: str) -> bool:
        return word in self._third_person or word.endswith(("ó", "rá"))

    def is_third_person_plural(self, word: str) -> bool:
        return word.endswith("n") and (word[:-1] in self._third_person or word.endswith("ron"))

    def third_person(self, word: str) -> str | None:
        """Of a verb in the second person."""
        form = word
        for ending, third in (("aste", "ó"), ("iste", "ió"), ("íste", "yó"), ("s", "")):
            if word.endswith(ending):
                form = word.removesuffix(ending) + third
        return IRREGULAR_THIRD_PERSON.get(word) or (form if self.words[form] else None)

    def with_attached_te(self, word: str) -> re.Match[str] | None:
        """The verb before the te of ayudarte or dártelo, and the pronoun after it."""
        match = ATTACHED_TE.fullmatch(word)
        is_verb = match and word != "arte" and self.words[match[1].translate(UNACCENTED)]
        return match if is_verb and word not in ("parte", "aparte", "martes") else None

    def order(self, sentence: str) -> Order | None:
        """The verb that opens a sentence in lower case, read as an order."""
        match = ORDER.match(sentence)
        if not match:
            return None
        negated, word = match[1], match[2]
        if word in {"dé", "esté", "deme", "déme", "dele", "denos"}:
            return Order("formal", word)
        if negated and word.endswith(("as", "es", "és")):
            return Order("informal", word, self.third_person(word))
        if word.endswith(("á", "é", "í")):  # to vos, or not an order
            return None
        for clitics in CLITICS:
            verb = clitics.sub("", word)
            if found := self._order(verb, word[len(verb) :]):
                return None if negated and found.register == "informal" else found
        return None

    def _order(self, verb: str, pronouns: str) -> Order | None:
        word, bare = verb + pronouns, verb.translate(UNACCENTED)
        pronouns = re.sub("^te", "se", pronouns)
        if bare in IRREGULAR_FORMAL_ORDERS:
            return Order("formal", word)
        if bare in IRREGULAR_ORDERS and verb != "se":
            formal = IRREGULAR_ORDERS[bare]
            if bare == "da" and verb != bare:
                formal = "dé"
            alone = "dé" if bare == "da" else formal.translate(UNACCENTED)
            return Order("informal", word, formal + pronouns if pronouns else alone)
        if not bare.endswith(("a", "e")) or not (vowel := self._theme_vowel(bare[:-1])):
            return None
        if bare[-1] != vowel:
            return Order("formal", word)
        forms = (
            verb[:-1].removesuffix(old) + new
            for old, new in RESPELLINGS[vowel]
            if verb[:-1].endswith(old)
        )
        known = (
            form for form in forms if self.words[form] or self.words[form.translate(UNACCENTED)]
        )
        return Order("informal", word, next((form + pronouns for form in known), None))

    def _theme_vowel(self, stem: str) -> str | None:
        """`a` for the stem of an -ar verb, `e` for that of an -er or -ir verb."""
        stems = {new.join(stem.rsplit(old, 1)) if old else stem for old, new in STEM_CHANGES}
        count, vowel = max(
            (self.words[candidate + ending], vowel)
            for candidate in stems
            for ending, vowel in (("ar", "a"), ("er", "e"), ("ir", "e"))
        )
        return vowel if count >= 2 and len(stem) > 1 else None

    def _looks_second_person(self, word: str) -> bool:
        stem = SECOND_PERSON_ENDING.sub("", word)
        return stem != word and bool(self._theme_vowel(stem))
