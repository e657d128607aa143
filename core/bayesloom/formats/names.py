"""Names and text as a restricted format can spell them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_DEFAULT_NAME = re.compile(
    r"(network|untitled|unnamed|sub)[ _-]?\d*|unknown|no_?name|bn|bayesiannetwork|fastprototype",
    re.IGNORECASE,
)

Speller = Callable[[str], str]
"""Gives the nearest legal spelling of a name, which is the name itself wherever that is legal."""


def chosen_name(written: str) -> str:
    """A network's name, or nothing where it is what a tool calls every new network."""
    return "" if _DEFAULT_NAME.fullmatch(written) else written


def word(keywords: Collection[str] = (), longest: int = 200, numbers: bool = False) -> Speller:
    """Identifiers: a letter, then letters, digits and underscores."""

    def spell(name: str) -> str:
        if numbers and _WHOLE_NUMBER.fullmatch(name):
            return name
        if not _WORD.fullmatch(name):
            unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            name = re.sub(r"\W+", "_", unaccented).strip("_")
        legal = _WORD.fullmatch(name) and name.lower() not in keywords
        return (name if legal else f"x_{name}")[:longest]

    return spell


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text).strip()


def one_line(text: str) -> str:
    return " ".join(printable(text).split()) or "x"


def spellings(names: Iterable[str], spell: Speller, key: Callable[[str], str] = str.lower) -> list[str]:
    """A spelling for each name, all with distinct keys. Legal names have the first claim on theirs."""
    every = list(names)
    spelled = list(map(spell, every))
    taken: set[str] = set()
    for index in sorted(range(len(every)), key=lambda index: spelled[index] != every[index]):
        stem, number = spelled[index][:20], index
        while key(spelled[index]) in taken:
            spelled[index] = spell(f"{stem}_{(number := number + 1)}")
        taken.add(key(spelled[index]))
    return spelled
