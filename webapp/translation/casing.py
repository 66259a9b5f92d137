"""Models know sentence case best. Capitals are taken off first, and put back after."""

from webapp.translation.lexicon import Lexicon
from webapp.translation.tokens import PROTECTED, Kind, Token, word_set

# Short words in capitals are acronyms (IT, WHO, PIN), unless they are among these.
EMPHATIC = word_set(
    "ALL AND ANY ARE BUT DO DON EVER FREE HERE IS MUST NEW NO NOT NOTE NOW OFF ONLY OR STOP THE "
    "TIP VERY WILL YES YOU"
)
# Only their capitals tell these from pronouns.
LIKE_PRONOUNS = word_set("IT US WHO")
SMALL_WORDS = word_set("a an and as at but by for from in into is of on or the to vs with")
# Where they keep their capital, as German nouns do, title case cannot be told from sentence case.
CAPITALISES_NOUNS = frozenset({"de", "lb"})


def in_sentence_case(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    places = [index for index, token in enumerate(tokens) if token.kind is Kind.WORD]
    words = [tokens[index].text for index in places]
    endings = [index > 1 and tokens[index - 1].text == "'" and tokens[index - 2].kind is Kind.WORD
               for index in places]  # fmt: skip
    if _is_all_capitals(words, lexicon):
        cased = [
            _name_in_capitals(tokens, i) or _usual_form(tokens[i].text, lexicon) for i in places
        ]
    else:
        cased = _without_emphasis(words, lexicon)
        stems = [word for word, is_ending in zip(cased, endings, strict=True) if not is_ending]
        if lexicon.language not in CAPITALISES_NOUNS and _is_title(stems):
            cased = _without_title_case(cased, lexicon)
    if cased == words:
        return tokens
    result = list(tokens)
    for order, (index, word, is_ending) in enumerate(zip(places, cased, endings, strict=True)):
        if is_ending and len(word) <= 2 and cased[order - 1] != words[order - 1]:
            word = word.lower()
        elif order == 0 and words[0][0].isupper() and _is_first(tokens, index):
            word = capitalised(word)
        result[index] = tokens[index]._replace(text=word)
    return result


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _is_first(tokens: list[Token], index: int) -> bool:
    return all(token.kind in (Kind.MARK, Kind.SPACE) for token in tokens[:index])


def _is_all_capitals(words: list[str], lexicon: Lexicon) -> bool:
    if not "".join(words).isupper():
        return False
    return any(len(word) > 1 and _usual_form(word, lexicon) != word for word in words)


def _usual_form(word: str, lexicon: Lexicon) -> str:
    return max(word.lower(), word.capitalize(), word, key=lexicon.frequency)


def _name_in_capitals(tokens: list[Token], index: int) -> str | None:
    """Its neighbours tell "THE US" from "us", and "12 MAY" from "may"."""
    word, nearby = tokens[index].text, tokens[max(index - 2, 0) : index + 3]
    if word in LIKE_PRONOUNS and nearby[0].text == "THE":
        return word
    return "May" if word == "MAY" and any(t.kind is Kind.NUMBER for t in nearby) else None


def _without_emphasis(words: list[str], lexicon: Lexicon) -> list[str]:
    def is_word(word: str) -> bool:
        return word.isupper() and lexicon.frequency(word.lower()) > lexicon.frequency(word) + 1

    def is_emphatic(word: str) -> bool:
        return word in EMPHATIC or (
            len(word) >= 5
            and word.isupper()
            and lexicon.frequency(word.lower()) > lexicon.frequency(word) + 8
            and (len(word) >= 8 or lexicon.is_common(word.lower()))
        )

    cased = list(words)
    start = 0
    for end in range(len(words) + 1):
        if end < len(words) and words[end].isupper():
            continue
        run = words[start:end]
        if any(map(is_emphatic, run)) or sum(len(word) > 1 and is_word(word) for word in run) > 1:
            cased[start:end] = [_usual_form(word, lexicon) for word in run]
        start = end + 1
    return cased


def _is_title(words: list[str]) -> bool:
    main = [word for word in words if word not in SMALL_WORDS]
    return len(main) > 1 and all(word[0].isupper() for word in main)


def _without_title_case(words: list[str], lexicon: Lexicon) -> list[str]:
    def is_ordinary(index: int) -> bool:
        word = words[index]
        if not word.istitle():
            return False
        lead = lexicon.lower_case_lead(word)
        # "Green" is a colour, except beside "Sarah".
        beside_name = any(map(lexicon.is_name, words[max(index - 1, 0) : index + 2]))
        return lead > 1 or (not beside_name and lexicon.is_common(word.lower()))

    return [word.lower() if is_ordinary(index) else word for index, word in enumerate(words)]


def with_source_case(
    target: list[Token], source: list[Token], lexicon: Lexicon, language: str
) -> list[Token]:
    words = [token for token in source if token.kind is Kind.WORD]
    shouted = {t.start for t in words if t.original.isupper() and not t.text.isupper()}
    is_all_capitals = bool(shouted) and "".join(token.original for token in words).isupper()
    written = {token.text for token in target}
    # Names and acronyms that the model copied, but in another case.
    spellings = {
        token.text.lower(): token.text
        for token in words
        if len(token.text) > 2
        and token.text not in written
        and (
            token.text.isupper()
            or (token.text.istitle() and lexicon.lower_case_lead(token.text) < -2)
        )
    }
    places = [index for index, token in enumerate(target) if token.kind is Kind.WORD]
    loud = [target[i].end > 0 and target[i].start in shouted for i in places]

    result = list(target)
    for order, index in enumerate(places):
        word = target[index]
        # The small word that a translation puts inside a phrase in capitals.
        is_between = (
            0 < order < len(loud) - 1
            and loud[order - 1]
            and loud[order + 1]
            and places[order + 1] - places[order - 1] == 4
        )
        if is_all_capitals or loud[order] or is_between:
            result[index] = word._replace(text=word.text.upper())
        else:
            result[index] = word._replace(text=spellings.get(word.text.lower(), word.text))
    return _with_first_letter(result, source, language)


def _with_first_letter(target: list[Token], source: list[Token], language: str) -> list[Token]:
    def first(tokens: list[Token]) -> int | None:
        solid = (i for i, token in enumerate(tokens) if token.kind not in (Kind.MARK, Kind.SPACE))
        return next(solid, None)

    source_index, index = first(source), first(target)
    if source_index is None or index is None:
        return target
    opening, word = source[source_index], target[index]
    text = word.text
    if word.kind is Kind.TERM and opening.text[0].isupper() and text.split()[0].islower():
        text = capitalised(text)
    elif word.kind is not Kind.WORD or opening.kind in PROTECTED - {Kind.TERM}:
        return target
    elif opening.text[0].isupper():
        text = capitalised(text)
    elif opening.text[0].islower() and language not in CAPITALISES_NOUNS and text != "I":
        is_name = any(token.start == word.start and token.text[0].isupper() for token in source)
        text = text.lower() if text.istitle() and not is_name else text
    return [*target[:index], word._replace(text=text), *target[index + 1 :]]
