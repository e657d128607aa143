"""Cells of an XLSX sheet that are merged over several rows. fastexcel gives all but the first as blanks.

The sheet lists its merges after its cells, so its bytes are searched for them, and not parsed again.
"""

import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

_PIECE = 2**20
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})[\"']")
_LONGEST_MERGE = 40


class Merge(NamedTuple):
    """Positions count from 0, and `stop` is the row after the last."""

    column: int
    start: int
    stop: int


def merges_in(archive: zipfile.ZipFile, sheet: str) -> list[Merge] | None:
    """None if the archive is not laid out as an XLSX workbook."""
    found: set[tuple[bytes, bytes, bytes]] = set()
    try:
        with archive.open(_part_of(archive, sheet)) as part:
            text = b""
            while piece := part.read(_PIECE):
                text = text[-_LONGEST_MERGE:] + piece
                found.update(_MERGE.findall(text))
    except (KeyError, ElementTree.ParseError):
        return None
    return sorted(
        Merge(_position(letters), int(first) - 1, int(last))
        for letters, first, last in found
        if first != last
    )


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    keys = {
        each.get("name"): value for each in sheets for name, value in each.items() if name.endswith("}id")
    }
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.get("Target", "") for link in links}[keys[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _position(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
