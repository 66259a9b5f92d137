"""Names in English text, which a model is apt to respell, translate or drop."""

import regex

from webapp.translation.lexicon import Lexicon
from webapp.translation.tokens import Kind, Token, joined, word_set

TITLES = word_set("Dr Miss Mr Mrs Ms Mx Prof")
GREETINGS = word_set("Dear Hello Hey Hi Thanks")
FORMS_OF_ADDRESS = word_set(
    "Dad Director Doctor God Madam Manager Mom Mum President Professor Sir Sirs Speaker Team"
)
# Peoples, countries and creeds have capitals too, but are translated.
TRANSLATABLE = regex.compile(r"(?:s|an|ish|ese|ic|ism|ist|ia|land|day)$")
PLACES_AND_PEOPLES = word_set(
    "Azerbaijani Azeri Breton Cypriot Czechoslovak Emirati Kazakh Kosovar Kyrgyz Malagasy "
    "Monegasque Montenegrin Moslem Omani Shiite Slovene Spaniard Swede Tajik Turkmen Uyghur Uzbek "
    "Walloon Yugoslav Brunei Djibouti Eritrea Grenada Guadeloupe Montenegro Senegal Bucharest "
    "Burgundy Corsica Danube Ghent Havana Normandy"
)
"""Those with other endings that are rare enough to pass for a person."""
RARE = -22.0
"""The log-probability below which a word is not one that a model knows a translation for."""

SIGN_OFF = regex.compile(
    r"(?i)(?:\w+ ){0,2}(?:thanks|thank you|regards|sincerely|best|cheers|yours|wishes|faithfully),?"
)
PERSON = regex.compile(r"(?!Please |The |Your |.*Team$)(?:\p{Lu}[\p{Ll}'’.-]*+ ?){1,4}")


def with_names(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    if lexicon.language != "en":
        return tokens
    result = list(tokens)
    previous = ""
    for index, token in enumerate(tokens):
        if (
            token.kind is Kind.WORD
            and token.original.istitle()
            and _is_name(token, previous, lexicon)
        ):
            result[index] = token._replace(kind=Kind.LITERAL, original=token.text)
        if token.kind not in (Kind.SPACE, Kind.MARK):
            previous = token.text
        elif token.text == "," and joined(tokens[index + 3 : index + 4]) == " ":
            # "Hello, Grace!" has a name, but "Hello, Welcome to" starts a sentence.
            previous = "" if previous in GREETINGS else previous
    return result


def _is_name(token: Token, previous: str, lexicon: Lexicon) -> bool:
    word = token.text
    if word in TITLES or len(word) < 3 or not word.istitle():
        return False
    if not word.isascii() or (previous in TITLES and word not in FORMS_OF_ADDRESS):
        return True
    if not previous or lexicon.lower_case_lead(word) > 1:
        return False
    if previous in GREETINGS:
        return word not in FORMS_OF_ADDRESS
    is_translatable = word in PLACES_AND_PEOPLES or TRANSLATABLE.search(word)
    return lexicon.frequency(word) < RARE and not is_translatable


def is_signature(previous_line: str, line: str, lexicon: Lexicon) -> bool:
    if len(line) > 60 or not (SIGN_OFF.fullmatch(previous_line) and PERSON.fullmatch(line)):
        return False
    words = line.split()
    is_first_name = len(words) == 1 and previous_line.endswith(",")
    return is_first_name or any(lexicon.lower_case_lead(word) < 0.5 for word in words)
