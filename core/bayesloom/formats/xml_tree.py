"""XML with a line for each element. Entities are refused, so a file can neither swell nor name another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from bayesloom.errors import FileError
from bayesloom.formats.draft import MAX_NESTING
from bayesloom.progress import Progress

# The text is decoded already, and XMLBIF 0.2 opens with a declaration that is not well formed.
_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]*>", re.IGNORECASE)
_PIECE = 2**18


@dataclass(slots=True)
class Element:
    """Tags and the names of attributes are in lower case."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: Sequence["Element"] = ()
    text: str = ""

    def get(self, attribute: str, default: str = "") -> str:
        return self.attributes.get(attribute, default)

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def first(self, tag: str) -> "Element":
        """The first child with this tag, or an empty stand-in on this element's line."""
        return next((child for child in self.children if child.tag == tag), None) or Element(
            "", {}, self.line
        )


def parse_xml(text: str, progress: Progress) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text = parser.specified_attributes = True
    # The open elements, each with where its children and text start. Most have neither, and need no lists.
    path: list[tuple[Element, int, int]] = []
    closed: list[Element] = []
    pieces: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(path) >= MAX_NESTING:
            raise FileError(
                f"Elements may be nested {MAX_NESTING} deep at most.", line=parser.CurrentLineNumber
            )
        lowered = {name.lower(): value for name, value in attributes.items()}
        path.append((Element(tag.lower(), lowered, parser.CurrentLineNumber), len(closed), len(pieces)))

    def end(_: str) -> None:
        element, first_child, first_piece = path.pop()
        if first_child < len(closed):
            element.children, closed[first_child:] = closed[first_child:], ()
        if first_piece < len(pieces):
            element.text, pieces[first_piece:] = "".join(pieces[first_piece:]).strip(), ()
        closed.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        raise FileError(f"XML entities such as {name[:40]!r} are not read.", line=parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = pieces.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    if declaration := _DECLARATION.match(text):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    try:
        for at in range(0, len(text), _PIECE):
            progress("Reading", at / len(text) / 2)
            parser.Parse(text[at : at + _PIECE], False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise FileError(f"The XML is broken: {expat.ErrorString(error.code)}.", line=error.lineno) from None
    return closed.pop()  # or the cycle of parser and handlers would keep the whole tree


def tag(name: str, content: str | list[str] = "", /, **attributes: object) -> list[str]:
    """The lines of an element that holds text, or the lines of other elements."""
    opening = " ".join([name, *(f"{key}={quoteattr(str(value))}" for key, value in attributes.items())])
    if isinstance(content, list):
        return [f"<{opening}>", *(f"\t{line}" for line in content), f"</{name}>"]
    return [f"<{opening}>{escape(content)}</{name}>" if content else f"<{opening} />"]


def document(lines: list[str]) -> str:
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
