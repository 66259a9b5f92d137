"""What is copied and not translated, as regular expressions.

Each is tried at the start of every token. To keep that linear, a repeat is bounded, or stops at
the character that opens it, or cannot fail once it has begun.
"""

import regex


def either(*patterns: str) -> str:
    return "(?:" + "|".join(patterns) + ")"


WORD_END = r"(?![\p{Latin}\d_])"
# Sentence punctuation after a link or path is not part of it. Brackets are, when they pair up.
_BODY = r"""[^\s<>"“”‘’«»`|()\[\]{}.,;:!?'*…\u3000-\u303f\uff00-\uffff\p{Extended_Pictographic}]"""
_BRACKETS = r"\([^\s()]*+\)|\[[^\s\[\]]*+\]|\{\{?[^\s{}]*+\}\}?"
_TAIL = rf"(?:[.,;:!?'*|]{{0,3}}(?:{_BODY}++|{_BRACKETS}))*+"

CODE = either(r"```(?:[^`]|`(?!``))++```", r"``(?:[^`]|`(?!`))++``", r"`(?<!\w`)[^`]++`")
URL = either(
    rf"(?:[A-Za-z][A-Za-z0-9+.-]{{1,20}}://|(?:mailto|tel|urn|doi|data):(?=\w)|(?i:www)\.){_TAIL}",
    r"\w[\w.+%'-]{0,63}+@\w[\w-]{0,62}+(?:\.[\w-]++)*+",
)
# Folders may have spaces in their names, when another backslash shows where they end.
_FOLDERS = r"(?:[\w.$~%-]{1,80}+(?: [\w(][\w()-]{0,40}+){0,3}\\)*+"
PATH = either(
    rf"(?:[A-Za-z]:\\|\\\\|%\w{{1,40}}%\\|(?<![\w.])\.\.?\\|[\w-]{{2,40}}+\\(?![nrt\"'])(?=\w)){_FOLDERS}{_TAIL}",
    rf"(?<![\w/])(?:~|\.\.?|[A-Z]:)?/\.?(?=[\p{{L}}_]){_TAIL}",
    rf"(?=[\d./-]{{0,20}}+[a-z])(?:[\w.-]{{1,60}}+/){{1,12}}"
    rf"(?:[\w-]{{1,60}}+\.[a-z]{{1,5}}\b|[a-z]{{1,60}}+[_\d]){_TAIL}",
)
_EXTENSION = r"(?:[a-z][a-z0-9]{0,30}|PDF|DOCX?|XLSX?|PPTX?|TXT|CSV|ZIP|EXE|JPE?G|PNG|COM|ORG)"
FILE_NAME = either(
    rf"(?!\p{{L}}\.\p{{L}}\b|[\d.]{{1,5}}+[ap]\.?m\b)\w[\w-]{{0,80}}+(?:\.[\w-]{{1,60}}){{0,6}}\.{_EXTENSION}"
    rf"{WORD_END}(?:\(\)|(?=[/:][\w~]){_TAIL})?",
    rf"(?<![\w.])\*?\.(?:{_EXTENSION}|NET){WORD_END}",
)
_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_PRINTF = r"[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.\d{1,3}|\.\*)?(?:hh?|ll?|[zjtL])?[sdiufFeEgGxXocpr@]"
NAMED_PLACEHOLDER = either(
    rf"%(?:\d{{1,2}}\$|\(\w{{1,60}}\)){_PRINTF}",
    r"%(?<!\d%)(?:[A-Za-z_]\w{1,60}%|L?\d{1,2}(?![\d.]*+[sdiufxl])|%)",
    rf"[$%#]?(?!\{{(?:[:!][^{{}}]*+)?\}}){_BRACES}",
    r"\[X\d{1,9}X\]|\[\[[^\[\]]{1,80}+\]\]|\[\^?[A-Z\d_]{1,40}+\]",
    r"[(\[][yY]/[nN][)\]]",
    r"\*\|[^|\n]{1,80}+\|\*",
    r"\$(?:[A-Za-z_]\w*+\$?|\([^()]{1,80}+\))",
    r"&(?:\w{2,30}|#\d{1,7}|#[xX]\p{AHex}{1,6});|\\[nrt]",
    r"(?<![\w:]):[a-z][a-z0-9_+-]{0,40}+:?",
)
POSITIONAL_PLACEHOLDER = either(
    rf"%(?<!\d%){_PRINTF}",
    r"\{(?:[:!][^{}]*+)?\}",
    r"""</?\w[\w:.-]{0,40}+(?: [^<>=]{1,40}+=[^<>]*+| ?/)?>""",
)
NAME = either(
    r"(?<!\w)@\w++(?:[.@-]\w++)*+",
    r"(?<!\w)#\w++(?:-\w++)*+",
    r"(?<![\w-])--[a-z][\w-]*+(?:=[\w/-]++)?|(?<!\S)-[A-Za-z]{1,2}\b",
    r"_{0,2}[\p{L}\d]{1,60}+(?:_++[\p{L}\d]++)++_{0,2}(?:\(\))?|__[a-z]{1,30}__",
    r"\w{1,60}+(?:(?:\.|::|->)\w{1,60}+){0,6}\(\)",
    r"(?:Ctrl|Alt|Cmd|Shift|CTRL|ALT)(?:\+\w++)++",
    r"\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,20}+ ){1,3}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Square|Way|Terrace)\b",
)

# The rest is shown to the model, since it helps the grammar, and checked in the output.
_SUFFIX = r"(?:st|nd|rd|th|s|[ap]\.?m|[AP]M|ST|ND|RD|TH|bn)"
PHONE_OR_DATE = either(
    r"\+\d{1,4}(?:[ .\u00a0-]?(?:\(\d{1,4}\)|\d{1,12}+)){2,6}",
    r"\(\d{2,5}\) ?\d{3,4}[ .-]?\d{3,4}",
    r"\d{2,5}+(?:[ \u00a0]\d{2,6}+){2,7}(?![.,]\d)",
    r"\d{1,12}+(?:[./-]\d{1,12}+){2,}+",
)
IDENTIFIER = either(
    rf"(?!\d++{_SUFFIX}\b)(?:(?:[A-Z]{{1,12}}+[-/]){{1,4}}[A-Za-z]*+\d|[A-Za-z]++\d|\d++[A-Za-z])"
    r"[A-Za-z\d]*+(?:[-./:](?=[A-Z]|[a-z]{0,12}\d)[A-Za-z\d]++)*+",
    r"[A-Z](?:\+\+|#)",
)
MIXED_CASE = rf"(?:[a-zµμ]++[A-Z]|[A-Z][a-z]++[A-Z]|[A-Z]{{2,}}+[a-rt-z])[A-Za-z]*+{WORD_END}"
SHORT_AMOUNT = r"\p{Sc}\d{1,4}(?:[.,]\d{1,3})?[kKmMB]\b"
# A word in capitals that the reader is told to type: "reply STOP", "the code SPRING".
KEYWORD = (
    r"""(?=[A-Z]{2})(?<=\b(?:[Cc]ode|[Cc]oupon|[Tt]ype|[Rr]eply(?: with)?):? ["“'‘]?)"""
    r"(?!ASAP|NOW)[A-Z]++\b(?! [A-Z]{2})"
)
UNIT = r"(?<=\d[ \u00a0]?)(?:°[CF]|Hz|Pa|Wh|Ah|Nm|[KMGT]b(?:ps|it)?|[VWKJ])\b"
# The last stop of "p.m." may end the sentence too.
_HALF_DAY = r"[ \u00a0\u202f]?(?i:[ap]\.?m)\b(?:(?<=\.[mM])\.(?=[,;)]| [^\p{Lu}]| \p{Lu}{2}))?"
NUMBER = (
    r"(?:(?<![^\s(])[-−+](?=[\p{Sc}\d]))?\p{Sc}?(?:(?<![\w.])\.)?[0-9]++(?:[.,:][0-9]++)*+"
    rf"(?:{_HALF_DAY}|{_SUFFIX}\b)?"
)

EMOJI = either(
    r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]|[0-9#*]\ufe0f?\u20e3)"
    r"(?:.[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f\u200d]*+)",
    r"(?<!\S)(?:[:;=]['-]?[()DPpOo/|*]{1,3}|<3|\^_?\^|[xX]D)(?![^\s.,!?])",
)
# In a program's string. One in the middle of a sentence is only a placeholder.
ESCAPED_LINE_END = r"(?<=[.?!:]) ?(?:\\[nrt])++|(?:\\[nrt]){1,4}+(?=\p{Lu}\p{Ll})"
SYMBOLS = either(r"[-–—]{3,}+|/{2,}+|[.]{4,}+|[-=]>|<-", r"[?!]{4,}+")

UNBREAKABLE = regex.compile(either(CODE, URL, _BRACES))
"""Spans in which characters that look like Markdown are not."""
