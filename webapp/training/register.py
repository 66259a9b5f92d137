"""Label a pair formal or informal by rule, from how its translation says "you"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from webapp.training.corpus import Pair

Register = Literal["formal", "informal", "unclear", "absent"]
"""`unclear` addresses someone, in a way that the rules cannot place; `absent` addresses no one."""

YOU = re.compile(r"\b(you|your|yours|yourself|yourselves)\b", re.IGNORECASE)
OPENING = re.compile(
    r"^\W*(?:(?:please|just|now|then|always|never|don't|do not),? )*"
    r"(\w+)( (?:the|an?|your|my|it|me|this|that)\b)?"
)
PLAIN_ORDER = re.compile(r"(Please|Don't|Do not|Let (me|him|her|them)|Have a)\b.*[^?]$")
WORD = re.compile(r"[^\W\d_]+")

FRENCH_INFORMAL = re.compile(
    r"\b(tu|te|toi|ta|tes|tiens?ne?s?|(?<!\ble )(?<!\bun )ton)\b|(?<!-)\bt'"
)
FRENCH_FORMAL = re.compile(r"\b((?<!rendez-)vous|votre|vos|vôtres?|dites|faites)\b")
FRENCH_PLURAL_VERB = re.compile(r"\b(?!(?:chez|assez|nez|rez|rendez-vous)\b)\w+ez\b")
FRENCH_SINGULAR_ORDER = re.compile(
    r"^\W*(?:n'|ne )?(?:(?:me|le|la|les|lui|nous|en|y) |[ml]')*(\w+)"
)

SPANISH_INFORMAL = {"tú", "te", "ti", "tu", "tus", "contigo", "tuyo", "tuya", "tuyos", "tuyas"}
SPANISH_OTHER_YOU = re.compile(r"\b(vos|sos|os|vosotr[oa]s|vuestr[oa]s?|ustedes|\w+[áé]is)\b")
SPANISH_VOSEO = re.compile(r"\b(ten|quer|pod|sab|hac|cre|deb|conoc)és\b")
SPANISH_ORDER = re.compile(
    r"^\W*(?:(?:por favor|solo|sólo|ahora|luego|siempre),? )*"
    r"(no |nunca )?(?:(?:me|se|te|nos|l[oae]s?) )*(\w+)"
)
SPANISH_CLITICS = (re.compile(r"l[oae]s?$"), re.compile(r"(me|se|nos)(l[oae]s?)?$"))
SPANISH_ATTACHED_TE = re.compile(r"(\w{2,}(?:[aeiáéí]r|ndo)|\w*[áéíóú]\w+[ae])te(?:l[oa]s?)?")
SPANISH_THIRD_PERSON = re.compile(
    r"\b(sus?|le|\w+[aei]rle|(?<!se )(?<!uno )(puede|tiene|desea|quiere|necesita|debe))\b"
)
SPANISH_IRREGULAR_ORDERS: dict[str, Register] = {
    **dict.fromkeys(("haz", "da", "ven", "pon", "ten", "sal", "di", "ve", "manten"), "informal"),
    **dict.fromkeys(
        ("haga", "venga", "ponga", "tenga", "salga", "diga", "vaya", "sea", "mantenga", "traiga"),
        "formal",
    ),
}
# What a verb's stem may be in the infinitive, given its stem in an order: pued- for pod-.
SPANISH_STEM_CHANGES = (
    *(("", ""), ("ue", "o"), ("ue", "u"), ("ie", "e"), ("i", "e")),
    *(("qu", "c"), ("gu", "g"), ("c", "z"), ("zc", "c"), ("j", "g"), ("y", ""), ("ig", "egu")),
)
SPANISH_FORMAL_WORDS = {
    "tú": "usted",
    "ti": "usted",
    "contigo": "con usted",
    "tu": "su",
    "tus": "sus",
    "tuyo": "suyo",
    "tuya": "suya",
    "tuyos": "suyos",
    "tuyas": "suyas",
    "eres": "es",
    "has": "ha",
    "vas": "va",
    "ves": "ve",
    "sabes": "sabe",
    "haces": "hace",
    "dices": "dice",
}
SPANISH_BEFORE_PLURAL = re.compile(r"de|con|en|\w*[oau]s|tres")
UNACCENTED = str.maketrans("áéíóú", "aeiou")


class RegisterRules:
    """The word lists that the rules need are read off the corpus."""

    def __init__(self, language: str, pairs: Sequence[Pair]) -> None:
        self.language = language
        everywhere: Counter[str] = Counter()
        with_you: Counter[str] = Counter()
        after_to: Counter[str] = Counter()
        english: Counter[str] = Counter()
        for source, target in pairs:
            words = set(WORD.findall(target.lower()))
            everywhere.update(words)
            if YOU.search(source):
                with_you.update(words)
            after_to.update(re.findall(r"\b(?:to|can|will|should|must) ([a-z]+)", source))
            english.update(WORD.findall(source))
        self.possible_verbs = {word for word, count in after_to.items() if count >= 3}
        self.english_verbs = {
            word for word in self.possible_verbs if after_to[word] > 0.12 * english[word]
        } - {"the", "me", "him", "them", "us", "you", "not", "do", "have", "let", "thank"}
        self.words = everywhere
        self.second_person_verbs = {
            word
            for word, count in with_you.items()
            if word.endswith(("as", "es", "ás", "és", "ste"))
            and count >= 0.7 * everywhere[word]
            and self._is_spanish_second_person(word, count / everywhere[word], count)
        }

    def label(self, pair: Pair) -> Register:
        says_you = bool(YOU.search(pair.source))
        orders = self._orders(pair.source)
        rule = self._french if self.language == "fr" else self._spanish
        found = rule(pair.target.lower(), says_you, orders)
        return found or ("unclear" if says_you or orders else "absent")

    def made_formal(self, pair: Pair) -> Pair | None:
        """An informal Spanish pair put in the formal, where that takes only changing endings.

        Corpora have few formal Spanish sentences. `te`, orders and the preterite are left alone,
        since their formal forms depend on the verb.
        """
        words = WORD.findall(pair.target.lower())
        if self.language != "es" or self._orders(pair.source) or "te" in words:
            return None
        formal = dict(SPANISH_FORMAL_WORDS)
        if words[:1] == ["eres"] and "tú" not in words:
            formal["eres"] = "usted es"
        for before, word in pairwise(["", *words]):
            if word.endswith("ste") or self._has_attached_te(word):
                return None
            if word in formal or not word.endswith(("as", "es", "ás", "és")):
                continue
            is_plural = SPANISH_BEFORE_PLURAL.fullmatch(before) and before not in formal
            if word in self.second_person_verbs and not is_plural and self.words[word[:-1]]:
                formal[word] = word[:-1]
            elif not is_plural and word not in {"es", "las", "más", "antes", "gracias", "después"}:
                return None

        def rewrite(match: re.Match[str]) -> str:
            word = formal.get(match[0].lower(), match[0])
            return word[0].upper() + word[1:] if match[0][0].isupper() else word

        target = WORD.sub(rewrite, pair.target)
        return Pair(pair.source, target) if target != pair.target else None

    def _orders(self, source: str) -> bool:
        opening = OPENING.match(source.lower())
        if not opening:
            return False
        has_object = opening[2] and opening[1] in self.possible_verbs and "?" not in source
        return bool(has_object or opening[1] in self.english_verbs or PLAIN_ORDER.match(source))

    def _french(self, target: str, says_you: bool, orders: bool) -> Register | None:
        informal = FRENCH_INFORMAL.search(target)
        formal = FRENCH_PLURAL_VERB.search(target) or (
            (says_you or orders or "vous" in target) and FRENCH_FORMAL.search(target)
        )
        if informal or formal:
            return "unclear" if informal and formal else "formal" if formal else "informal"
        verb = FRENCH_SINGULAR_ORDER.match(target)
        if orders and verb and self._is_french_singular_order(verb[1]):
            return "informal"
        return None

    def _is_french_singular_order(self, word: str) -> bool:
        if word in {"va", "vas", "sois", "fais", "dis", "viens", "prends", "mets", "aie", "ouvre"}:
            return True
        infinitives = (word + "r", word[:-1] + "r", word[:-1] + "re", word[:-1] + "tir")
        return (
            len(word) > 3 and word[-1] in "es" and any(self.words[form] > 2 for form in infinitives)
        )

    def _spanish(self, target: str, says_you: bool, orders: bool) -> Register | None:
        words = set(WORD.findall(target))
        if SPANISH_OTHER_YOU.search(target) or SPANISH_VOSEO.search(target):
            return "unclear"
        informal = bool(
            words & SPANISH_INFORMAL
            or (says_you and words & self.second_person_verbs)
            or ((says_you or orders) and any(map(self._has_attached_te, words)))
        )
        formal = bool(words & {"usted", "ud"})
        order = self._spanish_order(target) if orders else None
        informal, formal = informal or order == "informal", formal or order == "formal"
        if informal or formal:
            return "unclear" if informal and formal else "formal" if formal else "informal"
        # Spanish drops "usted", so a "you" with only third-person signs is the formal one.
        third_person = SPANISH_THIRD_PERSON.search(target)
        maybe_plural = any(re.fullmatch(r"\w+[ae]n|les", word) for word in words - {"bien", "tan"})
        if says_you and third_person and not (maybe_plural and len(words) < 10):
            return "formal"
        return None

    def _has_attached_te(self, word: str) -> bool:
        match = SPANISH_ATTACHED_TE.fullmatch(word)
        return bool(match and self.words[match[1].translate(UNACCENTED)])

    def _spanish_order(self, target: str) -> Register | None:
        match = SPANISH_ORDER.match(target)
        if not match:
            return None
        negated, word = match[1], match[2].translate(UNACCENTED)
        if match[2] in {"dé", "deme", "déme", "dele", "denos"}:
            return "formal"
        if negated and word.endswith(("as", "es")):
            return "informal"
        for form in (word, *(clitics.sub("", word) for clitics in SPANISH_CLITICS)):
            found = SPANISH_IRREGULAR_ORDERS.get(form)
            if not found and form.endswith(("a", "e")) and (vowel := self._theme_vowel(form[:-1])):
                found = "informal" if form[-1] == vowel else "formal"
            if found:
                return None if negated and found == "informal" else found
        return None

    def _theme_vowel(self, stem: str) -> str | None:
        """`a` for the stem of an -ar verb, `e` for that of an -er or -ir verb."""
        stems = {
            new.join(stem.rsplit(old, 1)) if old else stem for old, new in SPANISH_STEM_CHANGES
        }
        count, vowel = max(
            (self.words[candidate + ending], vowel)
            for candidate in stems
            for ending, vowel in (("ar", "a"), ("er", "e"), ("ir", "e"))
        )
        return vowel if count >= 2 and len(stem) > 1 else None

    def _is_spanish_second_person(self, word: str, share_with_you: float, count: int) -> bool:
        stem = re.sub(r"([aei]r[áí]as?|[aei]rás|[ai]ste|abas|ías|ieras|aras|[aeáé]s)$", "", word)
        return (count >= 8 and share_with_you > 0.85) or bool(self._theme_vowel(stem))
