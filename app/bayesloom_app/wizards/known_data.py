"""The data file that goes with a document, which its wizards open unasked, and read as they did last time."""

from pathlib import Path
from weakref import WeakKeyDictionary

from bayesloom_app.document import Document
from bayesloom_app.wizards.choice import Corrections, DataChoice
from bayesloom_resources import EXAMPLES

_last_used: "WeakKeyDictionary[Document, tuple[Path, Corrections] | None]" = WeakKeyDictionary()


def remember_data(document: Document, choice: DataChoice) -> None:
    if document not in _last_used:
        document.replaced.connect(lambda: _last_used.update({document: None}))
    _last_used[document] = choice.path, choice.corrections()


def known_data(document: Document) -> Path | None:
    """The file last used; or else an example's own, which lies where no user would look for it."""
    unsaved, name = document.path is None, document.network.name
    used = [last[0]] if (last := _last_used.get(document)) else []
    own = (each.data_path for each in EXAMPLES if unsaved and each.title == name)
    return next((path for path in (*used, *own) if path and path.exists()), None)


def known_corrections(document: Document, path: Path) -> Corrections:
    last = _last_used.get(document)
    return last[1] if last and last[0] == path else Corrections()
