"""Random deterministic code, written twice: in the model language, and in Python on Fractions.

It is rich in what makes one arithmetic differ from another: ties that only exact values settle,
cancellation, multiples of the moduli, and numbers on the edges of a word.
"""

import math
from collections import namedtuple
from fractions import Fraction

LONGEST_NUMBER = 3000  # bits
EDGES = [2**30 - 1, 2**30, 2**31, 2**32 - 1, 2**53 + 1, 2**61, 2**62 - 1, 2**62, 2**64 + 1]
MULTIPLES = [6, 7, 14, 49, 77, 1009, 998244353, 4294967291, 2**61 - 1]

Code = namedtuple("Code", "model python")


class Unfit(Exception):
    """The code has no result, or too long a one."""


def kept(value):
    if isinstance(value, tuple):
        return tuple(map(kept, value))
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > LONGEST_NUMBER:
        raise Unfit
    return Fraction(value)


def convolve(a, b):
    sums = [Fraction(0)] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            sums[i + j] += x * y
    return tuple(sums)


def apply(matrix, vector):
    return tuple(sum(x * y for x, y in zip(row, vector)) for row in matrix)


def matmul(a, b):
    return kept(tuple(apply(zip(*b), row) for row in a))


def linsolve(matrix, vector):
    rows = [[*row, item] for row, item in zip(matrix, vector)]
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: not row[k])
        pivot = [item / Fraction(rows[k][k]) for item in rows[k]]
        rows = [[x - row[k] * y for x, y in zip(row, pivot)] for row in rows]
        rows[k] = pivot
    return tuple(row[-1] for row in rows)


def matpow(matrix, exponent):
    size = range(len(matrix))
    power = tuple(tuple(Fraction(i == j) for j in size) for i in size)
    if exponent < 0:
        matrix = tuple(zip(*(linsolve(matrix, column) for column in power)))
    for _ in range(abs(int(exponent))):
        power = matmul(power, matrix)
    return power


def replaced(items, index, item):
    return (*items[: int(index)], kept(item), *items[int(index) + 1:])


RUNTIME = {
    **{f.__name__: f for f in (kept, convolve, apply, matmul, linsolve, matpow, replaced)},
    "F": Fraction,
    "floor": lambda x: Fraction(math.floor(x)),
    "ceil": lambda x: Fraction(math.ceil(x)),
    "binom": lambda n, k: Fraction(math.comb(int(n), int(k))),
    "factorial": lambda n: Fraction(math.factorial(int(n))),
    "gcd": lambda a, b: Fraction(math.gcd(int(a), int(b))),
    "span": lambda first, last: tuple(map(Fraction, range(int(first), int(last) + 1))),
    "at": lambda items, index: items[int(index) % len(items)],
    "prod": lambda items: kept(math.prod(items)),
}

# A rule has a weight, its text in both languages (once if they agree), and its operands' sorts:
#   k  an integer from 0 to 7     z  any integer     x  any number     d  a number other than 0
#   c  a condition                l  a list          v  a list of the model's size      m  a matrix
#   p  a number and another way to compute it or nearly it, which take two places
#   i  a new variable, in scope for the operands that follow it
RULES = {
    "k": [(3, "({0} % 8)", None, "z"), (1, "({0} ? 1 : 0)", "F(bool({0}))", "c")],
    "z": [
        (3, "({0} + {1})", None, "zz"),
        (2, "({0} - {1})", None, "zz"),
        (3, "({0} * {1})", None, "zz"),
        (3, "floor({0})", None, "x"),
        (1, "ceil({0})", None, "x"),
        (1, "floor({0} - {1} + {2})", None, "pk"),
        (1, "ceil({0} - {1})", None, "p"),
        (1, "({0} // {1})", "F({0} // {1})", "xd"),
        (1, "({0} % ({1} + 2))", None, "zk"),
        (1, "({0} ** {1})", "kept({0} ** {1})", "zk"),
        (1, "(3 ** (9 * {0} + {1}))", None, "kk"),
        (1, "({0} << (20 * {1}))", "({0} * 2 ** (20 * {1}))", "zk"),
        (1, "({0} >> (9 * {1}))", "floor({0} / 2 ** (9 * {1}))", "zk"),
        (1, "(({0} xor {1}) & {2})", "F((int({0}) ^ int({1})) & int({2}))", "zzz"),
        (1, "binom(19 * {0} + {1}, 9 * {2} + {3})", None, "kkkk"),
        (1, "binom(abs({0}), {1})", None, "zk"),
        (1, "factorial(5 * {0} + {1})", None, "kk"),
        (1, "gcd({0}, {1})", None, "zz"),
        (1, "max({0}, {1})", None, "zz"),
        (1, "(-abs({0}))", None, "z"),
        (0.3, "numerator({0})", "F({0}.numerator)", "x"),
        (1, "len({0})", "F(len({0}))", "l"),
        (1, "count({2} for {1} in {0})", "F(sum(bool({2}) for {1} in {0}))", "lic"),
    ],
    "x": [
        (4, "({0} + {1})", None, "xx"),
        (3, "({0} - {1})", None, "xx"),
        (4, "({0} * {1})", None, "xx"),
        (4, "({0} / {1})", None, "xd"),
        (2, "({0} / ({1} + 1))", None, "zk"),
        (2, "{0}", None, "z"),
        (1, "(-({0}))", None, "x"),
        (1, "abs({0})", None, "x"),
        (1, "abs({0} - {1})", None, "p"),
        (1, "(({0} - {1}) * 10 ** 40 + {2})", None, "px"),
        (1, "({0} - {1} + (2 * {2} + 1) / 8)", None, "pk"),
        (1, "min({0}, {1})", None, "xx"),
        (1, "max({0}, {1}, {2})", None, "px"),
        (1, "min({0}, {1})", None, "p"),
        (1, "({0} % {1})", None, "xd"),
        (1, "({0} ** ({1} - 3))", "kept({0} ** ({1} - 3))", "dk"),
        (1, "((({0} + 1) / 7) ** (10 * {1}))", None, "kk"),
        (3, "({0} ? {1} : {2})", "({1} if {0} else {2})", "cxx"),
        (3, "at({0}, {1})", None, "lk"),
        (1, "sum({0})", None, "l"),
        (1, "product({0})", "prod({0})", "l"),
        (1, "max({0})", None, "l"),
        (1, "min({2} for {1} in {0})", None, "lix"),
        (1, "sum({2} for {1} in {0} if {3})", "F(sum({2} for {1} in {0} if {3}))", "lixc"),
        (1, "max([{0}, {2}], [{1}, {3}])[2]", "max(({0}, {2}), ({1}, {3}))[1]", "pxx"),
    ],
    "d": [
        (2, "nonzero({0})", "({0} or F(1))", "x"),
        (1, "nonzero({0} - {1})", "({0} - {1} or F(1))", "p"),
        (2, "(abs({0}) + 1 / 7)", "(abs({0}) + F(1, 7))", "x"),
        (1, "({0} ** 2 + 6)", None, "x"),
        (2, "({0} + 1)", None, "k"),
    ],
    "c": [
        *((1, f"({{0}} {sign} {{1}})", None, "p") for sign in ("==", "!=", "<", "<=", ">", ">=")),
        (4, "({0} < {1})", None, "xx"),
        (1, "({0} == {1})", None, "xx"),
        (1, "({0} >= {1})", None, "zz"),
        (1, "(not ({0} - {1}))", None, "p"),
        (1, "({0} and {1})", None, "cc"),
        (1, "({0} or {1})", None, "cc"),
        (1, "({0} in concat({2}, [{1}]))", "({0} in {2} + ({1},))", "pl"),
        (1, "({0} <= {1})", None, "ll"),
        (1, "([{0}, {2}] == [{1}, {2}])", None, "px"),
        (1, "all({0})", None, "l"),
    ],
    "l": [
        (3, "[{0}, {1}, {2}]", "({0}, {1}, {2})", "xxx"),
        (2, "[{0}, {2}, {1}]", "({0}, {2}, {1})", "px"),
        (1, "[{0}, {1}]", "({0}, {1})", "zz"),
        (2, "[{2} for {1} in {0}]", "tuple({2} for {1} in {0})", "lix"),
        (3, "sorted({0})", "tuple(sorted({0}))", "l"),
        (1, "reversed({0})", "{0}[::-1]", "l"),
        (1, "concat({0}, {1})", "({0} + {1})", "ll"),
        (2, "concat(convolve({0}, {1}))", "convolve({0}, {1})", "ll"),
        (3, "{0}", None, "v"),
        (3, "filled({0}, {1})", "({1},) * int({0} + 1)", "kz"),
        (1, "filled({0}, {1})", "({1},) * int({0} + 1)", "kx"),
        (1, "[q for p, q in sorted([[{0}, {2}], [{3}, 1], [{1}, {3}]])]",
         "tuple(q for p, q in sorted([({0}, {2}), ({3}, F(1)), ({1}, {3})]))", "pxx"),
    ],
    "v": [
        (2, "matmul({0}, {1})", "apply({0}, {1})", "mv"),
        (1, "matmul({0}, {1})", "apply(zip(*{1}), {0})", "vm"),
        (3, "linsolve({0}, {1})", None, "mv"),
        (1, "at({0}, {1})", None, "mk"),
        (2, "[at({0}, p) for p in 1..size]",
         "tuple(at(w, p) for w in [{0}] for p in span(1, size))", "l"),
    ],
    "m": [
        (2, "matmul({0}, {1})", None, "mm"),
        (2, "matpow({0}, {1} - 2)", None, "mk"),
        (1, "linsolve({0}, {1})", "matmul(matpow({0}, -1), {1})", "mm"),
        (3, "square({0}, {1})", None, "ld"),
    ],
}

# The second of a pair, from the first, any number and a divisor.
REWRITINGS = ["({0} + {1} - {1})", "({0} * {2} / {2})", "({0} / {2} * {2})", "(-(0 - {0}))",
              "(({0} + {1}) * {2} / {2} - {1})", "({0} + {3})", "({0} - {3})", "({0} + {4})"]

HELPERS = Code(
    """fn at(items, index) { return items[index % len(items) + 1] }
fn nonzero(x) { return x ? x : 1 }
fn filled(more, x) { var items[1..more + 1] = x; return items }
fn square(items, x) {
    return [[at(items, p * q + q) * (p != q + 1) + (p == q) * x for q in 1..size] for p in 1..size]
}""",
    """def square(items, x):
    return tuple(tuple(at(items, p * q + q) * (p != q + 1) + (p == q) * x for q in span(1, size))
                 for p in span(1, size))""",
)


def fill(model, python, *operands):
    return Code(
        model.format(*(code.model for code in operands)),
        (python or model).format(*(code.python for code in operands)),
    )


def name(text):
    return Code(text, text)


def number(value):
    text = f"({value.numerator} / {value.denominator})" if value.denominator > 1 else f"({value})"
    return Code(text, f"F({value.numerator}, {value.denominator})")


def block(lines):
    return Code(
        "{\n" + "".join(f"    {line}\n" for code in lines for line in code.model.split("\n")) + "}",
        ":" + "".join(f"\n    {line}" for code in lines for line in code.python.split("\n")),
    )


class Writer:
    """A scope is a list of names, each with its sort and whether it may be assigned."""

    def __init__(self, chance):
        self.chance, self.names = chance, 0
        self.functions = []  # the names of those that take a k and an x, and give an x
        self.procedures = []  # of those that take a k, and change variables

    def new_name(self, sort):
        self.names += 1
        return f"{sort}{self.names}"

    def leaf(self, sort, scope):
        chance = self.chance
        visible = [text for text, own, _ in scope if own == sort]
        if visible and chance.random() < 0.75:
            return name(chance.choice(visible))
        if sort in "clvm":
            return None
        if sort == "k":
            return number(chance.randrange(8))
        above, below = (
            chance.choice(chance.choice([range(1, 13)] * 4 + [EDGES, MULTIPLES])) for _ in "ab"
        )
        above *= chance.choice([1, 1, 1, -1] if sort == "d" else [1, 1, 1, 1, -1, -1, 0])
        return number(Fraction(above, 1 if sort == "z" else below))

    def pair(self, scope, depth):
        first = self.value("x", scope, depth)
        tiny = Fraction(1, 10 ** self.chance.choice([9, 20, 31, 35, 60, 200]))
        others = [self.value(sort, scope, depth - 1) for sort in "xd"]
        others += [number(tiny), number(self.chance.choice(MULTIPLES))]
        return [first, fill(self.chance.choice(REWRITINGS), None, first, *others)]

    def value(self, sort, scope, depth):
        chance = self.chance
        leaf = self.leaf(sort, scope) if depth <= 0 or chance.random() < 0.2 else None
        if leaf:
            return leaf
        if sort == "x" and self.functions and chance.random() < 0.1:
            arguments = [self.value(own, scope, depth - 1) for own in "kx"]
            return fill(chance.choice(self.functions) + "({0}, {1})", None, *arguments)
        rules = [rule for rule in RULES[sort] if depth > 0 or not set(rule[3]) & set("cvm" + sort)]
        _, model, python, sorts = chance.choices(rules, [rule[0] for rule in rules])[0]
        operands = []
        for own in sorts:
            if own == "i":
                operands.append(name(self.new_name("x")))
                scope = [*scope, (operands[-1].model, "x", False)]
            elif own == "p":
                operands += self.pair(scope, depth - 1)
            else:
                operands.append(self.value(own, scope, depth - 1))
        return fill(model, python, *operands)

    def declaration(self, scope, sort=None, depth=2):
        sort = sort or self.chance.choice("xxxxzzkllvm")
        variable, value = self.new_name(sort), self.value(sort, scope, depth)
        scope.append((variable, sort, True))
        return fill("var {0} = {1}", "{0} = kept({1})", name(variable), value)

    def change(self, scope):
        variable, sort, _ = self.chance.choice([entry for entry in scope if entry[2]])
        changes = [("{0} = {1}", "{0} = kept({1})", sort)]
        if sort in "xz":
            changes += [(f"{{0}} {sign}= {{1}}", f"{{0}} = kept({{0}} {sign} {{1}})", sort)
                        for sign in "+-*"]
        if sort in "lv":
            changes.append(("{0}[{1} % len({0}) + 1] = {2}",
                            "{0} = replaced({0}, {1} % len({0}), {2})", "kx"))
        if sort == "l":
            changes.append(("{0} = concat({0}, [{1}])", "{0} += (kept({1}),)", "x"))
            changes.append(("{0} = {0}[1..max(len({0}) - 1, 1)]", "{0} = {0}[:-1] or {0}", ""))
        model, python, sorts = self.chance.choice(changes)
        return fill(model, python, name(variable), *(self.value(own, scope, 2) for own in sorts))

    def showing(self, scope):
        """The input says which lines are printed, since some have no residue."""
        sort = self.chance.choice("xxxxzl")
        value = self.value(sort, scope, self.chance.randrange(3))
        spelt = self.chance.choice(["answer({0})", '"{{answer({0})}}"']) if sort == "x" else "{0}"
        return fill(f"line += 1; if shown[line] {{{{ print {spelt} }}}}",
                    f"lines.append((kept({{0}}), {sort == 'x'}))", value)

    def statements(self, scope, count, depth, shows):
        scope = list(scope)
        return block([self.statement(scope, depth, shows) for _ in range(count)])

    def statement(self, scope, depth, shows):
        roll = self.chance.random()
        if roll < 0.2 or not any(entry[2] for entry in scope):
            return self.declaration(scope)
        if roll < 0.45 and shows:
            return self.showing(scope)
        if roll < 0.55 and shows and self.procedures:
            return fill(self.chance.choice(self.procedures) + "({0})", None,
                        self.value("k", scope, 1))
        if roll < 0.75 or not depth:
            return self.change(scope)
        if roll < 0.87:
            arms = [self.statements(scope, 2, depth - 1, shows) for _ in "ab"]
            condition = self.value("c", scope, 2)
            return fill("if {0} {1} else {2}", "if {0}{1}\nelse{2}", condition, *arms)
        sort = self.chance.choice("kx")
        variable = self.new_name(sort)
        sequence = self.value(sort.replace("x", "l"), scope, 1)
        sequence = fill("0..{0}", "span(0, {0})", sequence) if sort == "k" else sequence
        body = self.statements([*scope, (variable, sort, False)], 2, depth - 1, shows)
        return fill("for {0} in {1} {2}", "for {0} in {1}{2}", name(variable), sequence, body)

    def procedure(self, outer):
        """It changes the outer variables, which memoised functions read."""
        title, level = (self.new_name(sort) for sort in "gk")
        changes = [self.change([*outer, (level, "k", False)]) for _ in "ab"]
        shared = Code("", f"global {', '.join({text: 0 for text, _, _ in outer})}")
        again = Code(f"if {level} > 3 {{ {title}({level} - 3) }}",
                     f"if {level} > 3: {title}({level} - 3)")
        self.procedures.append(title)
        body = block([shared, changes[0], *[again] * self.chance.randrange(2), changes[1]])
        return fill(f"fn {title}({level}) {{0}}", f"def {title}({level}){{0}}", body)

    def function(self, outer):
        """It reads the outer variables, and may recurse. The Python never memoises."""
        title, level, item = (self.new_name(sort) for sort in "fkx")
        scope = [(text, sort, False) for text, sort, _ in outer]
        scope += [(level, "k", False), (item, "x", True)]
        earlier, self.functions = self.functions, []
        body = [self.statement(scope, 1, False) for _ in range(self.chance.randrange(3))]
        if self.chance.random() < 0.6:
            base = self.value("x", scope, 1)
            body.append(fill(f"if {level} < 2 {{{{ return {{0}} }}}}",
                             f"if {level} < 2: return {{0}}", base))
            for step in self.chance.sample([2, 2, 3], self.chance.choice([1, 2])):
                variable = self.new_name("x")
                call = f"{variable} = {title}(max({level} - {step}, {{1}}), {{0}})"
                body.append(fill("var " + call, call, self.value("x", scope, 0), number(0)))
                scope += [(variable, "x", True)] * 3
        self.functions = earlier if self.chance.random() < 0.3 else []
        body.append(fill("return {0}", "return kept({0})", self.value("x", scope, 2)))
        self.functions = [*earlier, title]
        head = f"{title}({level}, {item})"
        memo = self.chance.choice(["", "memo "])
        return fill(f"{memo}fn {head} {{0}}", f"def {head}{{0}}", block(body))
