"""Syntax trees of models, and their text. A node is a tuple that starts with its kind."""

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(eq=False)
class Variable:
    slot: int
    kind: str  # integer, rational, array, grid, list, or shelf: an array of lists
    bounds: tuple = ()  # of an array or a grid: a range for each dimension
    is_fixed: bool = False  # it is never assigned, and chance does not affect it
    is_read_only: bool = False
    is_tally: bool = False  # it is only added to
    is_unbounded: bool = False  # a tally that must stay out of the state

    def __str__(self):
        return f"{self.kind[0]}{self.slot}"


@dataclass(eq=False)
class Function:
    name: str
    parameters: list
    body: list = field(default_factory=list)
    slots: range = range(0)  # of all its variables
    effects: frozenset = frozenset()
    gives_array: bool = False


LEVELS = ["given", "?", "or", "and", "not", "==", "..", "|", "xor", "&", "<< >>", "+ -"]
LEVELS += ["* / // %", "neg", "**", "atom"]
LEVEL = {symbol: level for level, symbols in enumerate(LEVELS) for symbol in symbols.split()}


def text(node, least=0):
    """With only the brackets that precedence calls for."""
    symbol, written = spell(*node)
    return written if LEVEL[symbol] >= least else f"({written})"


def joined(nodes):
    return ", ".join(map(text, nodes))


def tighter(node, symbol):
    return text(node, LEVEL[symbol] + 1)


def spell_number(value):
    value = Fraction(value)
    if value.denominator == 1:
        return "neg" if value < 0 else "atom", str(value)
    if 0 < value < 1000 and 100 % value.denominator == 0:
        return "atom", str(float(value))
    return "/", str(value)


def spell_generator(value, clauses, condition):
    words = [text(value)]
    words += [f"for {variable} in {text(over, LEVEL['..'])}" for variable, over in clauses]
    return " ".join(words + ([f"if {text(condition)}"] if condition else []))


def spell(kind, *parts):
    first, last = parts[0], parts[-1]
    if kind == "number":
        return spell_number(first)
    if kind == "variable":
        return "atom", str(first)
    if kind == "list":
        return "atom", f"[{joined(first)}]"
    if kind == "range":
        step = f" by {tighter(last, '..')}" if last else ""
        return "..", f"{tighter(first, '..')}..{tighter(parts[1], '..')}{step}"
    if kind == "generator":
        return "atom", f"({spell_generator(*parts)})"
    if kind == "collect":
        return "atom", f"[{spell_generator(*first[1:])}]"
    if kind in ("index", "slice"):
        return "atom", f"{text(first, LEVEL['atom'])}[{text(last)}]"
    if kind == "**":
        return kind, f"{tighter(first, kind)} ** {text(last, LEVEL['neg'])}"
    if kind in ("neg", "not"):
        return kind, f"{'-' if kind == 'neg' else 'not '}{tighter(first, kind)}"
    if kind == "compare":
        links = "".join(f" {symbol} {tighter(operand, '==')}" for symbol, operand in last)
        return "==", tighter(first, "==") + links
    if kind == "in":
        return "==", f"{tighter(first, '==')} in {tighter(last, '==')}"
    if kind == "?":
        return kind, f"{tighter(first, kind)} ? {text(parts[1])} : {text(last)}"
    if kind == "call" and len(last) == 1 and last[0][0] == "generator":
        return "atom", first + text(last[0])
    if kind in ("call", "apply"):
        return "atom", f"{first if kind == 'call' else first.name}({joined(last)})"
    return kind, f"{text(first, LEVEL[kind])} {kind} {tighter(last, kind)}"


def braced(statements):
    lines = [line for statement in statements for line in statement_text(*statement).split("\n")]
    return "\n".join(["{", *("    " + line for line in lines), "}"])


def subscripts(variable):
    return "".join(f"[{bounds.start}..{bounds.stop - 1}]" for bounds in variable.bounds)


def statement_text(kind, *parts):
    if kind == "var":
        return f"var {', '.join(map(str, parts[0]))} = {joined(parts[1])}"
    if kind == "fill" and "(" in text(parts[1]):  # a draw must be named before it fills an array
        named = f"for_{parts[0]}"
        return f"var {named} = {text(parts[1])}, {parts[0]}{subscripts(parts[0])} = {named}"
    if kind == "fill":
        return f"var {parts[0]}{subscripts(parts[0])} = {text(parts[1])}"
    if kind == "read":
        return f"read {parts[0]}{subscripts(parts[0])}"
    if kind == "assign":
        return f"{joined(parts[0])} = {joined(parts[1])}"
    if kind == "update":
        return f"{text(parts[1])} {parts[0]}= {text(parts[2])}"
    if kind == "if":
        otherwise = f" else {braced(parts[2])}" if parts[2] else ""
        if len(parts[2]) == 1 and parts[2][0][0] == "if":
            otherwise = f" else {statement_text(*parts[2][0])}"
        return f"if {text(parts[0])} {braced(parts[1])}{otherwise}"
    if kind in ("while", "repeat"):
        return f"{f'{kind} {text(parts[0])}' if parts[0] else 'loop'} {braced(parts[1])}"
    if kind == "for":
        names = ", ".join(map(str, parts[0])) if isinstance(parts[0], list) else parts[0]
        return f"for {names} in {text(parts[1])} {braced(parts[2])}"
    if kind == "fn":
        function = parts[0]
        names = ", ".join(map(str, function.parameters))
        return f"fn {function.name}({names}) {braced(function.body)}"
    if kind == "text":
        return parts[0]
    if kind == "evaluate":
        return text(parts[0])
    if kind == "print":
        return f"print {joined(node for node, _ in parts[0])}"
    return " ".join([kind, *map(text, parts)])


def model_text(process, output):
    lines = [statement_text(*statement) for statement in process]
    return "\n".join([*lines, f"output {braced(output)}", ""])
