"""Reads edits.txt, and applies an edit to a copy of the RTL."""

import re
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).with_name("edits.txt")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
# An edit is to the logic, not to the assertions beside it, which may repeat its words.
ASSERTIONS = re.compile(r"`ifdef SONDE_FORMAL\b.*?`endif", re.DOTALL)


class EditError(Exception):
    pass


@dataclass(frozen=True)
class Edit:
    proof: str
    name: str
    assertion: str
    file: str
    old: str
    new: str
    line: int

    def apply(self, rtl: Path) -> None:
        path = rtl / self.file
        if not path.is_file():
            raise EditError(f"{TABLE.name}:{self.line}: there is no file rtl/{self.file}")
        text = path.read_text()
        found = find(self.old, text)
        if len(found) != 1:
            raise EditError(
                f"{TABLE.name}:{self.line}: rtl/{self.file} holds '{self.old}' "
                f"{len(found)} times, not once"
            )
        start, end = found[0]
        path.write_text(f"{text[:start]} {self.new} {text[end:]}")


def find(code: str, text: str) -> list[tuple[int, int]]:
    """The places of these whole tokens in the text, however it is laid out or commented."""
    for ignored in (COMMENT, ASSERTIONS):
        text = ignored.sub(lambda match: " " * len(match[0]), text)
    tokens = [
        rf"\b{token}\b" if re.match(r"\w", token) else re.escape(token)
        for token in re.findall(r"\w+|\S", code)
    ]
    return [match.span() for match in re.finditer(r"\s*".join(tokens), text)]


def read(table: Path = TABLE) -> list[Edit]:
    lines = [
        (number, line)
        for number, line in enumerate(table.read_text().splitlines(), 1)
        if line.strip() and not line.startswith("#")
    ]
    edits = []
    for at in range(0, len(lines), 3):
        number = lines[at][0]
        entry = "\n".join(line for _, line in lines[at : at + 3])
        match = re.fullmatch(r"(\w+) (\w+) (\S+) (\S+)\n- (.+)\n\+ (.+)", entry)
        if match is None:
            raise EditError(
                f"{table.name}:{number}: expected 'proof name assertion file', '- old', '+ new'"
            )
        proof, name, assertion, file, old, new = match.groups()
        edits.append(Edit(proof, name, assertion, file, old, new, number))
    return edits
