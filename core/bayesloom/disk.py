"""Reading and writing users' files, so that a failure is explained and costs nothing."""

import os
import shutil
import uuid
from pathlib import Path
from typing import NamedTuple

from bayesloom.errors import FileError

MAX_FILE_BYTES = 512 * 2**20
_AS_MEANT = {"iso-8859-1": "cp1252", "us-ascii": "cp1252"}  # by GeNIe's and JavaBayes' declarations

StrPath = str | os.PathLike[str]


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"A file is given by its path, not by a {type(path).__name__}.")
    if "\0" in str(path):
        raise FileError(f"{path!r} is no path: it has a NUL character.")
    return Path(path)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FileError(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB.", str(path))
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"It cannot be read: {error.strerror}.", str(path)) from None


class Decoded(NamedTuple):
    """Text with plain line ends. `assumed` says that nothing in the file shows its `encoding`."""

    text: str
    encoding: str
    assumed: bool = False


def decode_text(content: bytes, xml: bool = False) -> Decoded:
    """From marked UTF-16, or UTF-8, or else what XML declares or the code page of older Windows tools."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    if not content:  # which UnicodeDammit would log as undecodable
        return Decoded("", "utf-8")
    declared = EncodingDetector.find_declared_encoding(content) if xml else None
    meant = [_AS_MEANT.get(declared, declared)] if declared else []
    found = UnicodeDammit(content, user_encodings=["utf-8", *meant, "cp1252", "latin-1"])
    used = found.original_encoding or ""
    return Decoded(_plain(found.unicode_markup or ""), used, not used.startswith("utf") and used not in meant)


def decode_as(content: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(_plain(content.decode(encoding).removeprefix("\ufeff")), encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FileError(f"It is not text in {encoding}. Choose another encoding.", line=line) from None
    except (LookupError, TypeError, ValueError):
        raise FileError(f"There is no encoding {encoding!r}. Name it like windows-1251 or cp932.") from None


def _plain(text: str) -> str:
    if "\0" in text:
        raise FileError("It is not text, or it has NUL bytes. Save it as text in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def write_atomically(path: StrPath, content: bytes) -> None:
    """Replace a file in one step: whatever happens, it holds either all the old content or all the new."""
    target = as_path(path).resolve()  # a link stays a link
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.bayesloom-draft")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise FileError("It cannot be written: the file is read-only.", str(path))
        file = draft.open("xb")
        try:
            with file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"It cannot be written: {error.strerror}.", str(path)) from None
