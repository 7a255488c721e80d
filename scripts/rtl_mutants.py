"""Finds the places where SystemVerilog can be broken mechanically, and breaks them on a switch.

A mutant only inserts text around an expression, so any number of them can share one copy.
"""
import hashlib
import re
from dataclasses import dataclass
from typing import Iterator

TOKEN = re.compile(r"""//[^\n]*|\s+|(\d*'s?[bdh][\da-f_?]+|'[01]|'\{|[\w$]+|<<=|>>=|>>>|::|[+-]:"""
                   r"""|&&|\|\||<<|>>|[-+|&^<>=!]=|\+\+|--|.)""", re.I)
LEVELS = [["||"], ["&&"], ["|"], ["^"], ["&"], ["==", "!="], ["<", "<=", ">", ">=", "inside"],
          ["<<", ">>", ">>>"], ["+", "-"], ["*", "/", "%"]]
CLOSERS = {"(": ")", "[": "]", "{": "}", "'{": "}"}
# They carry no function of the device.
OBSERVERS = re.compile(r"\b(trace|unused)_")

Span = tuple[int, int]


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str
    line: int
    function: str  # That holds it, if any.
    kind: str
    change: str
    start: int
    end: int
    before: str
    after: str  # In both, `@` stands for the switch.


class Finder:
    def __init__(self, file: str, source: str):
        self.file, self.source = file, source
        self.matches = [match for match in TOKEN.finditer(source) if match[1]]
        self.tokens = [match[1] for match in self.matches] + [""]
        self.at = 0
        self.function = ""
        self.found: dict[tuple[Span, str], Mutant] = {}
        self.names: dict[str, int] = {}

    def text(self, span: Span) -> str:
        return " ".join(self.source[self.matches[span[0]].start():
                                    self.matches[span[1] - 1].end()].split())

    def add(self, span: Span, kind: str, choices: list[tuple[str, str, str]]) -> None:
        """Each choice is a description, a prefix and a suffix. A hash of the place picks one, and
        gives the number that stands for `#`."""
        if (span, kind) in self.found:
            return
        start, end = self.matches[span[0]].start(), self.matches[span[1] - 1].end()
        line = self.source.count("\n", 0, start)
        place = f"{self.file} {kind} {self.text(span)} {self.source.splitlines()[line].strip()}"
        self.names[place] = self.names.get(place, 0) + 1
        digest = hashlib.sha256(f"{place} {self.names[place]}".encode()).hexdigest()
        choice = choices[int(digest[8:12], 16) % len(choices)]
        change, before, after = (part.replace("#", str(int(digest[12:15], 16))) for part in choice)
        self.found[span, kind] = Mutant(digest[:8], self.file, line + 1, self.function, kind,
                                        f"`{self.text(span)}` {change}", start, end, before, after)

    def flip(self, span: Span) -> None:
        self.add(span, "flipped condition", [("is inverted", "((", ") != @)")])

    def miscount(self, span: Span) -> None:
        # One signed bit changes neither the width nor the signedness of the sum.
        self.add(span, "off by one",
                 [(f"{sign} 1'sb1", "((", f") {sign} signed'(@))") for sign in "+-"])

    def drop(self, span: Span, operator: str) -> None:
        self.add(span, "dropped term", [("is taken as true", "((", ") || @)") if operator == "&&"
                                        else ("is taken as false", "((", ") && !@)")])

    def stick(self, span: Span, target: str) -> None:
        cast, bit = f"$bits({target})'(", f"($bits({target})'(@) << (# % $bits({target})))"
        self.add(span, "stuck bit",
                 [(f"gives `{target}` bit # (modulo its width) at {level}", cast, f") {join}{bit}")
                  for level, join in enumerate(["& ~", "| "])])

    def take(self, *wanted: str) -> bool:
        taken = self.tokens[self.at] in wanted
        self.at += taken
        return taken

    def skip(self) -> None:
        """Passes a token, or a whole bracket."""
        closer = CLOSERS.get(self.tokens[self.at])
        self.at += 1
        while closer and not self.take(closer):
            self.skip()

    def skip_past(self, token: str) -> None:
        while not self.take(token):
            self.skip()

    def expression(self) -> Span:
        start, _ = condition = self.binary(0)
        if self.take("?"):
            self.flip(condition)
            self.expression()
            self.take(":")
            self.expression()
        return start, self.at

    def binary(self, level: int) -> Span:
        if level == len(LEVELS):
            return self.operand()
        start, _ = first = self.binary(level + 1)
        while (operator := self.tokens[self.at]) in LEVELS[level]:
            self.at += 1
            if operator == "inside":
                self.skip()
                continue
            right = self.binary(level + 1)
            if operator in ("&&", "||"):
                self.drop(first, operator)
                self.drop(right, operator)
            elif operator in ("==", "!="):
                self.flip((start, self.at))
            elif operator in ("<", "<=", ">", ">="):
                self.miscount(right)
            elif operator in ("+", "-"):
                self.miscount((start, self.at))
        return start, self.at

    def items(self, closer: str) -> None:
        while not self.take(closer):
            if self.tokens[self.at + 1] == ":":
                self.at += 2
            self.expression()
            self.take(",")

    def is_followed_by(self, token: str, closer: str) -> bool:
        """Whether `token` comes before `closer`, a comma or a choice, outside other brackets."""
        start = self.at
        while self.tokens[self.at] not in (token, closer, ",", "?"):
            self.skip()
        found, self.at = self.tokens[self.at] == token, start
        return found

    def operand(self) -> Span:
        """What must be constant is left alone: counts, widths and the bounds of a range."""
        start = self.at
        while self.take("!", "~", "-"):
            pass
        if self.take("("):
            self.items(")")
        elif self.take("'{"):
            self.items("}")
        elif self.take("{"):
            if self.tokens[self.at] != "{" and self.is_followed_by("{", "}"):
                self.skip_past("{")
                self.items("}")
            self.items("}")
        elif self.take("$bits", "$clog2"):
            self.skip()
        else:
            self.at += 1
        while True:
            if self.take(".", "::"):
                self.at += 1
            elif self.take("("):
                self.items(")")
            elif self.take("["):
                if not self.is_followed_by(":", "]"):
                    self.expression()
                self.skip_past("]")
            elif not self.take("'"):
                return start, self.at

    def assignment(self, target: Span) -> None:
        operator = self.tokens[self.at]
        self.at += 1
        name = self.text(target)
        if OBSERVERS.search(name):
            return self.skip_past(";")
        value = self.expression()
        words = self.tokens[value[0]:value[1]]
        # Signals are in lower case, and constants are not.
        is_constant = not any(re.fullmatch(r"[a-z]\w*(?<!_t)", word) for word in words)
        if operator in ("=", "<=") and not is_constant and "'{" not in words:
            self.stick(value, name)

    def statement(self) -> None:
        start, token = self.at, self.tokens[self.at]
        if token in ("module", "package", "typedef", "localparam", "import"):
            self.skip_past(";")
            if token == "module" and self.tokens[start + 2] == "import":
                self.skip_past(";")
        elif token == "function":
            self.function = self.tokens[self.tokens.index("(", start) - 1]
            # A table is computed once, as a constant.
            self.skip_past("endfunction" if self.function.endswith("_table") else ";")
        elif self.take("endfunction"):
            self.function = ""
        elif self.take("for", "#", "@"):
            self.skip()
        elif self.take("if"):
            self.take("(")
            self.flip(self.expression())
            self.take(")")
        elif self.take("return"):
            self.expression()
        elif re.fullmatch(r"\.\w+_i\(", "".join(self.tokens[start:start + 3])):
            self.at += 3
            self.items(")")
        elif token.startswith("u_"):
            self.at += 2
        else:
            self.skip()
            while self.tokens[self.at] in (".", "[") and token not in (",", "("):
                self.at += self.tokens[self.at] == "."
                self.skip()
            if self.tokens[self.at] in ("=", "<=", "|=", "&=", "+=", "-=", "<<=", ">>="):
                self.assignment((start, self.at))

    def mutants(self) -> Iterator[Mutant]:
        while self.tokens[self.at]:
            self.statement()
        yield from self.found.values()


def find_mutants(file: str, source: str) -> list[Mutant]:
    return list(Finder(file, source).mutants())


def apply_mutants(source: str, switches: dict[Mutant, str]) -> str:
    """Each mutant is on while its switch, a one-bit expression, is true."""
    insertions = []
    for index, (mutant, switch) in enumerate(switches.items()):
        # Of two around the same text, the stuck bit is the outer one.
        size = (mutant.end - mutant.start, mutant.kind == "stuck bit", index)
        insertions += [(mutant.start, 1, tuple(-part for part in size), mutant.before, switch),
                       (mutant.end, 0, size, mutant.after, switch)]
    for position, _, _, words, switch in sorted(insertions, reverse=True):
        source = source[:position] + words.replace("@", switch) + source[position:]
    return source
