"""Load and save networks in the format that a file's suffix names."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bayesloom.disk import StrPath, as_path, decode_text, read_bytes, write_atomically
from bayesloom.errors import BayesloomError, Cancelled, FileError, listing
from bayesloom.formats.assembly import Imported
from bayesloom.formats.bif_reader import read_bif
from bayesloom.formats.bif_writer import BIF, write_bif
from bayesloom.formats.bloom_reader import read_bloom
from bayesloom.formats.bloom_writer import bloom_losses, write_bloom
from bayesloom.formats.dialect import hard
from bayesloom.formats.dne_reader import read_dne
from bayesloom.formats.dne_writer import DNE, write_dne
from bayesloom.formats.dot import dot_losses, write_dot
from bayesloom.formats.net_reader import read_net
from bayesloom.formats.net_writer import NET, write_net, write_oobn
from bayesloom.formats.uai import UAI, read_uai, with_evidence, write_evidence, write_uai
from bayesloom.formats.xdsl_reader import read_xdsl
from bayesloom.formats.xdsl_writer import XDSL, write_xdsl
from bayesloom.formats.xmlbif_reader import read_xmlbif
from bayesloom.formats.xmlbif_writer import XMLBIF, write_xmlbif
from bayesloom.model.network import Network, check_network
from bayesloom.progress import Progress, quiet


class LossWarning(UserWarning):
    """A file held something that was not kept, or a format cannot hold all of a network."""


@dataclass(frozen=True)
class Format:
    """`parse` is None for a format that is only written."""

    title: str
    suffix: str
    parse: Callable[[str, Progress], Imported] | None
    write: Callable[[Network], str]
    losses: Callable[[Network], list[str]]
    other_suffixes: tuple[str, ...] = ()
    xml: bool = False

    @property
    def suffixes(self) -> tuple[str, ...]:
        return self.suffix, *self.other_suffixes

    def imported(self, text: str, progress: Progress = quiet) -> Imported:
        if self.parse is None:
            raise FileError(f"{self.title} holds only a drawing, so it cannot be opened.")
        return self.parse(text, progress)

    def read(self, text: str) -> Network:
        return _with_warning(self.imported(text), self.title)


FORMATS = (
    Format(
        "Bayesloom network",
        ".bloom",
        lambda text, _: Imported(read_bloom(text), []),
        write_bloom,
        bloom_losses,
    ),
    Format("Bayesian Interchange Format", ".bif", read_bif, write_bif, BIF.losses),
    Format("GeNIe XDSL", ".xdsl", read_xdsl, write_xdsl, XDSL.losses, xml=True),
    Format("HUGIN NET", ".net", read_net, write_net, NET.losses),
    Format("HUGIN class", ".oobn", read_net, write_oobn, NET.losses),
    Format("Netica DNE", ".dne", read_dne, write_dne, DNE.losses, (".dnet",)),
    Format("XMLBIF", ".xmlbif", read_xmlbif, write_xmlbif, XMLBIF.losses, (".xml", ".bifxml"), xml=True),
    Format("UAI", ".uai", read_uai, write_uai, UAI.losses),
    Format("Graphviz DOT", ".dot", None, write_dot, dot_losses, (".gv",)),
)
_BINARY_FORMATS = {
    ".neta": ("Netica", ".dne"),
    ".hkb": ("HUGIN", ".net"),
    ".xbl": ("BayesiaLab", ".bif or .net"),
}


def format_of(path: StrPath) -> Format:
    suffix = as_path(path).suffix.lower()
    for candidate in FORMATS:
        if suffix in candidate.suffixes:
            return candidate
    if suffix in _BINARY_FORMATS:
        tool, instead = _BINARY_FORMATS[suffix]
        raise FileError(f"Only {tool} knows this format. Use {instead} instead.", str(path))
    known = listing((each for candidate in FORMATS for each in candidate.suffixes), 20)
    raise FileError(f"A network file's name must end in one of {known}.", str(path))


def import_network(path: StrPath, progress: Progress = quiet) -> Imported:
    """Read a network, with the list of what could not be kept. One that has no name takes the file's."""
    file = as_path(path)
    content = read_bytes(file)
    with _naming(path):
        form = format_of(file)
        text, encoding, assumed = decode_text(content, xml=form.xml)
        network, notices = form.imported(text, progress)
    if form.xml and assumed:
        notices.append(
            f"The file is not UTF-8 and does not declare its encoding rightly, so it was read as {encoding}. "
            "If letters look wrong, name the encoding in its first line."
        )
    if evidence := next(filter(Path.is_file, _evidence_files(file)), None):
        with _naming(evidence):
            network = with_evidence(network, decode_text(read_bytes(evidence)).text)
    return Imported(network if network.name else network.replace(name=file.stem), notices)


def load(path: StrPath, progress: Progress = quiet) -> Network:
    """Read a network. What could not be kept is told in a `LossWarning`; `import_network` gives the list."""
    return _with_warning(import_network(path, progress), Path(path).name)


def export_losses(network: Network, path: StrPath) -> list[str]:
    """What `save` would lose, without writing anything."""
    check_network(network)
    return format_of(path).losses(network)


def save(network: Network, path: StrPath) -> None:
    """Write a network atomically. What the format cannot hold is listed first, in a `LossWarning`."""
    if lost := export_losses(network, path):
        warnings.warn(f"{Path(path).name} does not keep: {'; '.join(lost)}.", LossWarning, stacklevel=2)
    write_network(network, path)


def write_network(network: Network, path: StrPath) -> None:
    """`save` for a caller who has dealt with the losses."""
    write_atomically(path, format_of(path).write(network).encode())
    evidence = _evidence_files(Path(path))
    # Evidence left from an earlier network of this name must not be taken for this one's.
    if evidence and (hard(network.findings) or any(map(Path.is_file, evidence))):
        write_atomically(evidence[0], write_evidence(network).encode())


def _evidence_files(file: Path) -> list[Path]:
    """Where the findings of a UAI network are kept, in order of preference."""
    is_uai = file.suffix.lower() == ".uai"
    return [file.with_name(f"{file.name}.evid"), file.with_suffix(".evid")] if is_uai else []


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except FileError as error:
        raise FileError(error.cause, str(path), error.line) from None
    except BayesloomError as error:
        raise FileError(str(error), str(path)) from None


def _with_warning(imported: Imported, source: str) -> Network:
    if imported.notices:
        warnings.warn(f"{source}: {' '.join(imported.notices)}", LossWarning, stacklevel=3)
    return imported.network
