"""The tokenizer of the brace formats (BIF, NET and DNE): a cursor that knows the line of every fault."""

import re

from bayesloom.errors import FileError
from bayesloom.progress import Progress, quiet

C_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|\Z)"


class Syntax:
    """What sets one format's tokens apart. `marks` are further characters that end a word.

    Every comment starts with the first character of the pattern `comments`.
    """

    def __init__(self, comments: str, marks: str = "", strings_span_lines: bool = False) -> None:
        opened = r'"(?:[^"\\]++|\\[\s\S])*+' if strings_span_lines else r'"(?:[^"\\\n]++|\\.)*+'
        self.string = f'{opened}"'
        self.name = re.compile(rf'{self.string}|[^\s{{}}()\[\],;|"{marks}]++')
        self.token = re.compile(rf"\s*+({self.name.pattern}|\S)")
        self._comment_start = comments[0]
        self._string_or_comment = re.compile(rf'{opened}"?|{comments}', re.DOTALL)
        self.stretches = {
            end: re.compile(rf'(?:[^"{{}};{re.escape(end)}]++|{self.string})*+') for end in "});]"
        }

    def without_comments(self, text: str) -> str:
        """A comment leaves its line ends behind, which keeps every line number true."""
        pieces: list[str] = []
        copied, at, last = 0, 0, text.rfind(self._comment_start)
        while at <= last and (found := self._string_or_comment.search(text, at)):
            start, at = found.span()
            if text[start] != '"':
                pieces += text[copied:start], "\n" * text.count("\n", start, at) or " "
                copied = at
        return "".join([*pieces, text[copied:]])


class Scanner:
    def __init__(self, text: str, syntax: Syntax, progress: Progress = quiet) -> None:
        self.syntax, self._progress = syntax, progress
        self.text = syntax.without_comments(text)
        self.position = 0
        self.start = 0  # of the token or stretch taken last

    def report(self) -> None:
        """Scanning counts as the first half of the work."""
        self._progress("Reading", self.position / max(len(self.text), 1) / 2)

    def peek(self) -> str:
        """The next token, or "" at the end."""
        match = self.syntax.token.match(self.text, self.position)
        return match[1] if match else ""

    def take(self) -> str:
        match = self.syntax.token.match(self.text, self.position)
        if not match:
            return ""
        self.start, self.position = match.span(1)
        return match[1]

    def accept(self, token: str) -> bool:
        """Take the next token if it is this one, in any letter case."""
        return self.peek().lower() == token and bool(self.take())

    def expect(self, token: str) -> None:
        found = self.take()
        if found.lower() != token:
            raise self.unexpected(found, repr(token))

    def name(self, what: str) -> str:
        found = self.take()
        if not self.syntax.name.fullmatch(found):
            raise self.unexpected(found, what)
        return unquoted(found)

    def names(self, text: str) -> list[str]:
        """The names in a list, quoted or bare, with or without commas."""
        names = self.syntax.name.findall(text)
        return [unquoted(name) for name in names] if '"' in text else names

    def stretch(self, pattern: re.Pattern[str]) -> str:
        """As much text as a pattern takes, which may be none. One step, however long."""
        match = pattern.match(self.text, self.position)
        assert match is not None
        self.start, self.position = match.span()
        return match[0]

    def up_to(self, end: str) -> str:
        """All the text before the closing mark `end`, which is taken too."""
        text, start = self.stretch(self.syntax.stretches[end]), self.start
        self.expect(end)
        self.start = start
        return text

    def statement(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Take a whole statement in one step, if it matches."""
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def unexpected(self, found: str, expected: str) -> FileError:
        if not found:
            return self.fault(f"The file ends where {expected} should follow.", len(self.text.rstrip()))
        if found == '"':
            return self.fault("A quotation mark is not closed.")
        return self.fault(f"Expected {expected}, but found {found[:40]!r}.")

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def fault(self, cause: str, position: int | None = None) -> FileError:
        """An error at a position in the text, or else at what was taken last."""
        return FileError(cause, line=self.line(self.start if position is None else position))


def unquoted(token: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.startswith('"') else token
