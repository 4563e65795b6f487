"""Spoils a good certificate in every way that its format has, for testing checkers.

    for spoilt in tamper(Path("duel.cert").read_text()):
        assert exit_status(spoilt.text) in spoilt.effect.arithmetic
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Callable, Iterator, Optional, Sequence, TypeVar

Item = TypeVar("Item")
Change = Callable[[str], Optional[str]]


@dataclass(frozen=True)
class Effect:
    """The exit statuses that a sound checker can give: of the arithmetic alone, and of all."""

    arithmetic: tuple[int, ...]
    full: tuple[int, ...]


MALFORMED = Effect((2,), (2,))
FALSE = Effect((1,), (1,))
FOREIGN = Effect((0, 1), (1,))  # perhaps consistent, but not the model's
UNSEEN = Effect((0,), (0, 1))  # text, which the arithmetic skips and the model may not need
DOUBTFUL = Effect((0, 1), (0, 1))  # the new claim may be true as well
BROKEN = Effect((1, 2), (1, 2))
UNKNOWN = Effect((0, 1, 2), (0, 1, 2))


@dataclass(frozen=True)
class Spoilt:
    kind: str  # "edge weight"
    line: int  # from 1
    text: str
    effect: Effect


def plus(amount: int) -> Change:
    return lambda word: str(Fraction(word) + amount)


def put(new: str) -> Change:
    return lambda word: new


def swap(**others: str) -> Change:
    return others.get


def other_index(word: str) -> str:
    return str(int(word) - 1) if word != "0" else "1"


def other_rank(word: str) -> str:
    return "1" if word in ("0", "never") else "0"


def other_digit(word: str) -> Optional[str]:
    """Changes the last digit of a word that has one."""
    places = [i for i, character in enumerate(word) if character.isdigit()]
    if not places:
        return None
    at = places[-1]
    return word[:at] + str((int(word[at]) + 5) % 10) + word[at + 1:]


def prefix_text(word: str) -> str:
    return "|?" + word[1:]


OTHER_OPERATION = swap(add="subtract", subtract="add", multiply="divide", divide="multiply")

# The keyword, the word's place in the line, the field's name, a change and what it does.
FIELDS: list[tuple[str, int, str, Change, Effect]] = [
    ("probity-certificate", 1, "version", plus(1), MALFORMED),
    ("model", 1, "text", prefix_text, UNSEEN),
    ("model", -1, "digit", other_digit, UNSEEN),
    ("input", 1, "text", prefix_text, UNSEEN),
    ("input", -1, "digit", other_digit, UNSEEN),
    ("cell", 2, "name", prefix_text, FOREIGN),
    ("cell", 3, "position", plus(1), FOREIGN),
    ("state", 2, "decision", swap(choose="oppose", oppose="choose"), FOREIGN),
    ("state", 2, "kind", swap(chance="end", end="chance"), MALFORMED),
    ("state", 2, "ending", swap(end="discard", discard="end"), BROKEN),
    ("state", 3, "rank", other_rank, FALSE),
    ("state", 3, "never", put("never"), FALSE),
    ("state", 4, "position", prefix_text, FOREIGN),
    ("state", -1, "value", other_digit, FOREIGN),
    ("edge", 1, "target", other_index, DOUBTFUL),
    ("edge", 1, "missing target", put("4000000000"), MALFORMED),
    ("edge", 2, "weight", plus(1), UNKNOWN),
    ("edge", 2, "zero weight", put("0"), MALFORMED),
    ("edge", 3, "cell", other_index, Effect((0, 1, 2), (1, 2))),
    ("edge", 4, "amount", plus(1), FOREIGN),
    ("lost", 2, "number", plus(1), FALSE),
    ("visits", 2, "number", plus(1), FALSE),
    ("query", 2, "statistic", swap(prob="expect", expect="prob"), Effect((0, 1, 2), (1, 2))),
    ("query", 2, "variance", swap(expect="variance", variance="expect"), MALFORMED),
    ("query", 3, "goal", swap(any="max", max="min", min="max"), FOREIGN),
    ("query", 4, "number", plus(1), FALSE),
    ("ending", 1, "state", other_index, Effect((0, 1, 2), (1, 2))),
    ("ending", 2, "score", plus(1), FALSE),
    ("factor", 1, "cell", other_index, Effect((0, 1, 2), (1, 2))),
    ("factor", 2, "number", plus(1), FOREIGN),
    ("value", 2, "number", plus(1), FALSE),
    ("value", 2, "denominator", put("1/0"), MALFORMED),
    ("square", 2, "number", plus(1), FALSE),
    ("play", 0, "sort", put("boundless"), BROKEN),
    ("play", 2, "number", plus(1), FALSE),
    ("play", 3, "edge", other_index, UNKNOWN),
    ("play", 4, "progress", put("0"), DOUBTFUL),
    ("play", 5, "escape", put("0"), DOUBTFUL),
    ("play", 6, "height", put("0"), DOUBTFUL),
    ("endless", 2, "edge", other_index, UNKNOWN),
    ("endless", 3, "depth", put("0"), DOUBTFUL),
    ("boundless", 0, "sort", put("play"), FALSE),
    ("boundless", 2, "potential", plus(1000), DOUBTFUL),
    ("boundless", 3, "edge", other_index, UNKNOWN),
    ("boundless", 4, "progress", put("0"), DOUBTFUL),
    ("boundless", 5, "escape", put("0"), FALSE),
    ("boundless", 6, "depth", put("0"), DOUBTFUL),
    ("term", 2, "operation", OTHER_OPERATION, DOUBTFUL),
    ("term", 3, "operand", plus(1), UNKNOWN),
    ("term", 4, "second operand", other_index, UNKNOWN),
    ("answer", 1, "term", other_index, UNKNOWN),
    ("answer", 2, "number", plus(1), FALSE),
    ("residue", 1, "modulus", plus(1), DOUBTFUL),
    ("residue", 2, "residue", plus(1), FALSE),
    ("decimal", 1, "ties", swap(even="up", up="even"), DOUBTFUL),
    ("decimal", 2, "digits", other_digit, FALSE),
    ("nearest", 1, "mantissa", other_digit, BROKEN),
    ("nearest", 2, "exponent", plus(1), BROKEN),
    ("float", 1, "mantissa", put("1"), DOUBTFUL),
    ("float", 2, "exponent", plus(1), DOUBTFUL),
    ("float", 3, "bound", put("-1"), FALSE),
    ("float", 4, "bound exponent", put("-1074"), DOUBTFUL),
    ("float", 4, "huge exponent", put("972"), MALFORMED),
    ("output", 1, "text", prefix_text, FOREIGN),
    ("output", -1, "digit", other_digit, FOREIGN),
]
COUNTED = "case cell state lost visits query value square play endless boundless term".split()
FIELDS += [(keyword, 1, "count", plus(1), MALFORMED) for keyword in COUNTED]
WITH_TEXT = ("model", "input", "cell", "state", "output")


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[i * (len(items) - 1) // max(most - 1, 1)] for i in range(most)]


def rewrite(lines: list[str], at: int, *new: str) -> str:
    return "".join(line + "\n" for line in [*lines[:at], *new, *lines[at + 1:]])


def change_word(line: str, place: int, change: Change) -> Optional[str]:
    words = line.split(" ")
    new = change(words[place]) if place < len(words) else None
    if new is None or new == words[place]:
        return None
    words[place] = new
    return " ".join(words)


def lines_by_keyword(lines: list[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for at, line in enumerate(lines):
        places.setdefault(line.split(" ")[0], []).append(at)
    return places


def changed_fields(text: str, most: int = 3) -> Iterator[Spoilt]:
    """Each kind of field, in at most so many lines."""
    lines = text.splitlines()
    places = lines_by_keyword(lines)
    for keyword, place, name, change, effect in FIELDS:
        changes = [(at, change_word(lines[at], place, change)) for at in places.get(keyword, [])]
        for at, new in spread([(at, new) for at, new in changes if new], most):
            yield Spoilt(f"{keyword} {name}", at + 1, rewrite(lines, at, new), effect)


def changed_lines(text: str) -> Iterator[Spoilt]:
    """The last line of each kind: misspelt, cut, lengthened, dropped and doubled."""
    lines = text.splitlines()
    for keyword, places in lines_by_keyword(lines).items():
        at = places[-1]
        line = lines[at]
        changes = [("keyword", ["x" + line], MALFORMED), ("dropped", [], UNKNOWN),
                   ("doubled", [line, line], UNKNOWN)]
        if line != keyword:
            changes.append(("without words", [keyword], MALFORMED))
        if keyword in WITH_TEXT:
            changes.append(("without bar", [line.replace("|", "!")], MALFORMED))
        else:
            changes.append(("extra word", [line + " 0"], MALFORMED))
        for name, new, effect in changes:
            yield Spoilt(f"{keyword} {name}", at + 1, rewrite(lines, at, *new), effect)


def truncations(text: str, most: int = 12) -> Iterator[Spoilt]:
    """Cuts after so many lines, and at as many other bytes."""
    ends = [at + 1 for at, character in enumerate(text[:-1]) if character == "\n"]
    for length in spread(ends, most) + spread(range(len(text)), most):
        yield Spoilt("truncated", text.count("\n", 0, length) + 1, text[:length], MALFORMED)


def tamper(text: str, most: int = 3) -> Iterator[Spoilt]:
    yield from changed_fields(text, most)
    yield from changed_lines(text)
    yield from truncations(text, 4 * most)
