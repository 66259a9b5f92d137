"""Label a pair formal or informal by rule, from how its translation says "you"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from webapp.training.corpus import Pair
from webapp.training.spanish_verbs import SpanishVerbs
from webapp.training.usted import WORD, to_usted

Register = Literal["formal", "informal", "unclear", "absent"]
"""`unclear` addresses someone, in a way that the rules cannot place; `absent` addresses no one."""

YOU = re.compile(r"\b(you|your|yours|yourself|yourselves)\b", re.IGNORECASE)
OPENING = re.compile(
    r"^\W*(?:(?:please|just|now|then|always|never|don't|do not),? )*"
    r"(\w+)( (?:the|an?|your|my|it|me|this|that)\b)?"
)
PLAIN_ORDER = re.compile(r"(Please|Don't|Do not|Let (me|him|her|them)|Have a)\b.*[^?]$")
NOT_VERBS = re.compile(
    r"the|an?|my|your|his|her|our|their|its?|i|me|you|he|him|she|we|us|they|them|th(is|at|ese|ose)"
    r"|there|all|some|any|each|every\w*|no\w*|one|two|what|when|how|in|on|at|for|as|if|to|last"
    r"|let|please|thanks?"
)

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
SPANISH_VOSEO = re.compile(r"\b((ten|quer|pod|sab|hac|cre|deb|conoc)és|(?!pa|par)\w+ís)\b")
SPANISH_THIRD_PERSON = re.compile(r"\b(sus?|suy[oa]s?|le|\w+[aei]r(le|l[oa]))\b")
SPANISH_IMPERSONAL = re.compile(r"\b(uno|se) (puede|debe|tiene|necesita)\b")
CLAUSE_BREAK = re.compile(r"[,.;:!?] | (?:and|or|but|so) ")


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
        self.verbs = SpanishVerbs(everywhere, with_you)

    def label(self, pair: Pair) -> Register:
        says_you = bool(YOU.search(pair.source))
        orders = self._orders(pair.source)
        rule = self._french if self.language == "fr" else self._spanish
        found = rule(pair.target.lower(), says_you, orders or self._may_order(pair.source))
        return found or ("unclear" if says_you or orders else "absent")

    def made_formal(self, pair: Pair) -> Pair | None:
        """An informal Spanish pair in the formal. Only an order that opens it can be found."""
        later_clauses = CLAUSE_BREAK.split(pair.source.removeprefix("Please, "))[1:]
        if self.language != "es" or any(map(self._may_order, later_clauses)):
            return None
        order = None
        if self._orders(pair.source) or self._may_order(pair.source):
            order = self.verbs.order(pair.target.lower())
            if not order:
                return None
        target = to_usted(pair.target, self.verbs, order)
        return Pair(pair.source, target) if target else None

    def _orders(self, source: str) -> bool:
        opening = OPENING.match(source.lower())
        if not opening:
            return False
        has_object = opening[2] and opening[1] in self.possible_verbs and "?" not in source
        return bool(has_object or opening[1] in self.english_verbs or PLAIN_ORDER.match(source))

    def _may_order(self, source: str) -> bool:
        """It opens with a word that can be a verb, such as "Water" or "Call"."""
        opening = OPENING.match(source.lower())
        is_verb = (
            opening and opening[1] in self.possible_verbs and not NOT_VERBS.fullmatch(opening[1])
        )
        return bool(is_verb) and "?" not in source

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
        if SPANISH_OTHER_YOU.search(target) or SPANISH_VOSEO.search(target):
            return "unclear"
        verbs, words = self.verbs, WORD.findall(target)
        neighbours = pairwise(["", *words])
        informal = bool(
            SPANISH_INFORMAL.intersection(words)
            or (says_you and any(verbs.is_second_person(it, before) for before, it in neighbours))
            or ((says_you or orders) and any(map(verbs.with_attached_te, words)))
        )
        formal = "usted" in words or "ud" in words
        if orders and (order := verbs.order(target)):
            informal |= order.register == "informal"
            formal |= order.register == "formal"
        if informal or formal:
            return "unclear" if informal and formal else "formal" if formal else "informal"
        # Spanish drops "usted", so a "you" with only third-person signs is the formal one.
        third_person = SPANISH_THIRD_PERSON.search(target) or any(map(verbs.is_third_person, words))
        maybe_plural = "les" in words or any(map(verbs.is_third_person_plural, words))
        is_other = SPANISH_IMPERSONAL.search(target) or (maybe_plural and len(words) < 10)
        return "formal" if says_you and third_person and not is_other else None
