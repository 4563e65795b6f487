"""Random expressions that are well typed, and nearly always free of errors."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from syntax import Variable

# Where the machine changes how it holds or packs a number.
EDGES = [2**7, 2**16, 2**30, 2**31, 2**32, 2**61, 2**62, 2**63, 2**64, 10**30]
ORDERS = ["==", "!=", "<", "<=", ">", ">="]


@dataclass
class Scope:
    variables: list = field(default_factory=list)
    functions: list = field(default_factory=list)
    effects: frozenset = frozenset()  # that are allowed: draw, decide, write, leave
    used: set = field(default_factory=set)  # those that the current function has
    in_loop: bool = False
    function: object = None  # whose body this is
    may_recur: bool = False  # in a loop with no bound, so values must not grow

    def inner(self, *variables, **changes):
        return replace(self, **{"variables": self.variables + list(variables), **changes})

    def without(self, *effects):
        return replace(self, effects=self.effects - set(effects))

    def pure(self):
        return replace(self, effects=frozenset())


def number(value):
    return "number", value


def name(variable):
    return "variable", variable


def call(function, *arguments):
    return "call", function, list(arguments)


def compare(left, symbol, right):
    return "compare", left, [(symbol, right)]


def span(first, last, step=None):
    return "range", first, last, step


class Expressions:
    def __init__(self, random):
        self.random, self.slots = random, 0
        self.edginess = random.choice([0, 0, 0.05, 0.3])
        self.draw_weight = random.choice([1, 2, 4])
        self.call_weight = random.choice([2, 4, 15])

    def odds(self, probability):
        return self.random.random() < probability

    def one_of(self, *choices):
        """Each is a weight and a function that makes it."""
        weights, makers = zip(*choices)
        return self.random.choices(makers, weights)[0]()

    def new_variable(self, kind, **traits):
        self.slots += 1
        return Variable(self.slots - 1, kind, **traits)

    def readable(self, scope, *kinds):
        return [v for v in scope.variables if v.kind in kinds and not v.is_tally]

    def callable(self, scope, gives_array=False):
        allowed = scope.effects - {"decide"}
        return [f for f in scope.functions if f.effects <= allowed and f.gives_array == gives_array]

    def small(self, low, high):
        return number(self.random.randint(low, high))

    def constant(self):
        if not self.odds(self.edginess):
            return self.small(-1 if self.odds(0.3) else 0, 4)
        edge = self.random.choice(EDGES) * self.random.choice([1, -1])
        return number(edge + self.random.randint(-2, 1))

    def fraction(self):
        below = abs(self.constant()[1]) + 2
        value = Fraction(self.constant()[1], below)
        return number(value if value.denominator > 1 else Fraction(1, below))

    def below(self, limit, scope, depth):
        if self.odds(0.3):
            return self.small(0, limit - 1)
        return "%", self.integer(scope, depth), number(limit)

    def from_on(self, low, count, scope, depth):
        if self.odds(0.4):
            return self.small(low, low + count - 1)
        return "+", self.below(count, scope, depth), number(low)

    def nonzero(self, scope, depth):
        if self.odds(0.6):
            return number(self.constant()[1] or 3)
        return "|", self.integer(scope, depth), number(1)

    def cell(self, variable, scope, depth, levels=2):
        place = name(variable)
        if variable.kind == "list":
            offset = "%", self.integer(scope, depth), call("len", place)
            return "index", place, ("+", offset, number(1))
        for bounds in variable.bounds[:levels]:
            place = "index", place, self.from_on(bounds.start, len(bounds), scope, depth)
        return place

    def leaf(self, scope):
        variables = self.readable(scope, "integer", "array", "grid")
        if not variables or self.odds(0.2):
            return self.constant()
        (variable,) = self.random.choices(variables, [1 if v.is_fixed else 3 for v in variables])
        return self.cell(variable, Scope(self.readable(scope, "integer")), 0)

    def integer(self, scope, depth):
        draws = self.draw_weight * ("draw" in scope.effects)
        if depth <= 0:
            return self.draw(scope.pure(), 0, scope) if self.odds(draws / 16) else self.leaf(scope)

        def operand():
            return self.integer(scope, depth - self.random.choice([1, 1, 2]))

        def binary(symbols, right=operand):
            return lambda: (self.random.choice(symbols.split()), operand(), right())

        def several(functions):
            arguments = [operand() for _ in range(self.random.choice([2, 2, 3]))]
            return call(self.random.choice(functions.split()), *arguments)

        holders = self.readable(scope, "array", "grid", "list")
        functions = self.callable(scope)
        calls = self.call_weight * bool(functions)
        return self.one_of(
            (4, lambda: self.leaf(scope)),
            (2 * draws, lambda: self.draw(scope, depth - 1, scope)),
            (5, binary("+ + - - * & | xor")),
            (1.5, binary("// %", lambda: self.nonzero(scope, depth - 1))),
            (0.7, binary("<< >>", lambda: self.below(70 if self.edginess else 3, scope, 0))),
            (0.3, binary("**", lambda: self.below(4, scope, 0))),
            (0.5, lambda: ("neg", operand())),
            (1, lambda: several("min max min max gcd")),
            (1, lambda: self.integer_function(scope, depth - 1)),
            (2, lambda: self.condition(scope, depth - 1)),
            (1, lambda: ("?", self.condition(scope, depth - 1), operand(), operand())),
            (2, lambda: self.fold(scope, depth - 1)),
            (2 * bool(holders), lambda: self.cell(self.random.choice(holders), scope, depth - 1)),
            (calls, lambda: self.apply(self.random.choice(functions), scope, depth)),
        )

    def integer_function(self, scope, depth):
        rounding = self.random.choice(["floor", "ceil", "numerator", "denominator"])
        return self.one_of(
            (3, lambda: call(rounding, self.rational(scope, depth))),
            (1, lambda: call("abs", self.integer(scope, depth))),
            (1, lambda: call("popcount", call("abs", self.integer(scope, depth)))),
            (1, lambda: call("binom", self.integer(scope, depth), self.from_on(-1, 5, scope, 0))),
            (1, lambda: call("factorial", self.below(25 if self.edginess else 4, scope, depth))),
        )

    def apply(self, function, scope, depth):
        scope.used.update(function.effects)
        makers = {"integer": self.integer, "list": self.filled_array}
        return "apply", function, [makers[p.kind](scope, depth - 1) for p in function.parameters]

    def rational(self, scope, depth):
        variables = self.readable(scope, "rational")

        def operand():
            return self.rational(scope, depth - 1)

        def divisor():
            return self.fraction() if self.odds(0.5) else self.nonzero(scope, depth - 1)

        def picked():
            scope.used.add("draw")
            return call("pick", ("list", [operand(), operand()]))

        deep = depth > 0
        return self.one_of(
            (2, self.fraction),
            (deep * ("draw" in scope.effects), picked),
            (2, lambda: self.integer(scope, depth)),
            (4 * bool(variables), lambda: name(self.random.choice(variables))),
            (4 * deep, lambda: (self.random.choice("+-*"), operand(), operand())),
            (3 * deep, lambda: (self.random.choice(["/", "/", "//", "%"]), operand(), divisor())),
            (deep, lambda: ("**", divisor(), self.from_on(-2, 5, scope, 0))),
            (deep, lambda: call(self.random.choice(["min", "max"]), operand(), operand())),
            (deep, lambda: call("sum", self.rational_range())),
            (deep, lambda: ("index", call("sorted", ("list", [operand(), operand()])), number(1))),
        )

    def rational_range(self):
        first = Fraction(self.random.choice([-1, 1]), self.random.randint(2, 5))
        one = None if first < 0 or first.denominator == 3 else number(1)  # 0.5..2 is refused
        return span(number(first), number(2), self.random.choice([one, number(Fraction(2, 3))]))

    def probability(self, scope, depth):
        if self.odds(self.edginess):
            return number(Fraction(self.random.choice([1, 128]), self.random.choice(EDGES) + 1))
        if self.odds(0.6):
            below = self.random.choice([2, 2, 3, 4, 5, 7, 10])
            return number(Fraction(self.random.randint(1, below - 1), below))
        return "/", self.below(4, scope, depth), self.small(3, 5)

    def uniform(self, scope, depth, width=None):
        low = self.constant() if self.odds(0.7) else self.integer(scope.pure(), 0)
        width = number(width) if width else self.from_on(self.random.randint(0, 1), 2, scope, depth)
        folds = low[0] == width[0] == "number"
        return call("uniform", low, number(low[1] + width[1]) if folds else ("+", low, width))

    def weighted_pick(self, scope, depth):
        count = self.random.randint(2, 3)
        weights = [call("abs", self.rational(scope.pure(), 0)) for _ in range(count - 1)]
        weights.insert(self.random.randrange(count), self.small(1, 3))
        items = [self.integer(scope, depth) for _ in range(count)]
        return call("pick", ("list", items), ("list", weights))

    def draw(self, scope, depth, outer):
        outer.used.add("draw")
        return self.one_of(
            (4, lambda: self.uniform(scope, depth)),
            (3, lambda: call("chance", self.probability(scope, depth))),
            (2, lambda: call("pick", self.filled_sequence(scope, depth))),
            (1, lambda: self.weighted_pick(scope, depth)),
            (1, lambda: call("dice", self.below(3, scope, depth), self.from_on(1, 3, scope, 0))),
            (1, lambda: call("binomial", self.below(4, scope, 0), self.probability(scope, depth))),
        )

    def decision(self, scope):
        scope.used.add("decide")
        who, quiet = self.random.choice(["choose", "choose", "oppose"]), scope.without("draw")
        if self.odds(0.4):
            return call(who, self.filled_sequence(quiet, 0))
        return call(who, self.integer(quiet, 1), self.integer(quiet, 0))

    def condition(self, scope, depth):
        def chain(maker):
            count = self.random.choice([1, 1, 1, 2])
            links = [(self.random.choice(ORDERS), maker(scope, depth)) for _ in range(count)]
            return "compare", maker(scope, depth), links

        def operand():
            return self.condition(scope, depth - 1)

        def equal_arrays():
            symbol = self.random.choice(ORDERS[:2])
            return compare(self.array(scope, depth - 1), symbol, self.array(scope, depth - 1))

        def coin():
            scope.used.add("draw")
            return call("chance", self.probability(scope, 0))

        deep = depth > 0
        return self.one_of(
            (6, lambda: chain(self.integer)),
            (1, lambda: chain(self.rational)),
            (3 * ("draw" in scope.effects), coin),
            (1, lambda: self.below(2, scope, depth)),
            (3 * deep, lambda: (self.random.choice(["and", "or"]), operand(), operand())),
            (deep, lambda: ("not", operand())),
            (deep, lambda: ("in", self.integer(scope, depth - 1), self.array(scope, depth - 1))),
            (deep, lambda: ("in", self.rational(scope, 0), self.range(scope, depth - 1))),
            (deep / 2, equal_arrays),
        )

    def fold(self, scope, depth):
        function = self.random.choice("sum sum product any all count len min max".split())
        maker = self.filled_sequence if function in ("min", "max") else self.sequence
        return call(function, maker(scope, depth))

    def range(self, scope, depth):
        first = self.from_on(-1, 3, scope, depth)
        if self.odds(self.edginess):
            edge = self.constant()
            return span(("+", edge, first), ("+", edge, self.small(0, 2)))
        if self.odds(0.25):
            return span(self.from_on(1, 3, scope, depth), first, self.small(-2, -1))
        step = self.from_on(1, 2, scope, 0) if self.odds(0.2) else None
        return span(first, self.from_on(0, 3, scope, depth), step)

    def generator(self, scope, depth, is_filled=False):
        clauses = []
        for _ in range(self.random.choice([1, 1, 1, 1, 2])):
            maker = self.filled_array if is_filled else self.array
            over = maker(scope, depth - 1) if self.odds(0.4) else span(number(1), self.small(1, 3))
            clauses.append((self.new_variable("integer", is_read_only=True), over))
            scope = scope.inner(clauses[-1][0])
        condition = self.condition(scope, 0) if not is_filled and self.odds(0.3) else None
        return "generator", self.integer(scope, depth), clauses, condition

    def sequence(self, scope, depth):
        return self.one_of(
            (2, lambda: self.generator(scope, depth)),
            (2, lambda: self.array(scope, depth)),
            (1, lambda: self.range(scope, depth)),
        )

    def filled_sequence(self, scope, depth):
        return self.one_of(
            (depth > 0, lambda: self.generator(scope, depth - 1, is_filled=True)),
            (3, lambda: self.filled_array(scope, depth)),
            (1, lambda: span(number(0), self.from_on(0, 3, scope, depth - 1))),
        )

    def array(self, scope, depth):
        def sliced():
            variable = self.random.choice(arrays)
            (bounds,) = variable.bounds
            ends = [self.from_on(bounds.start, len(bounds), scope, depth - 1) for _ in range(2)]
            return "slice", name(variable), span(*ends, number(-1) if self.odds(0.2) else None)

        arrays, deep = self.readable(scope, "array"), depth > 0
        return self.one_of(
            (4, lambda: self.filled_array(scope, depth)),
            (bool(arrays), sliced),
            (deep, lambda: ("collect", self.generator(scope, depth - 1))),
            (deep, lambda: call("sorted", self.generator(scope, depth - 1))),
        )

    def reordered(self, array, scope):
        if "draw" in scope.effects and self.odds(0.3):
            scope.used.add("draw")
            return call("shuffled", array)
        return call(self.random.choice(["sorted", "reversed"]), array)

    def sample(self, scope, depth):
        scope.used.add("draw")
        pool = call("concat", self.filled_array(scope, depth), ("list", [self.constant()]))
        if self.odds(0.4):
            return call("shuffled", pool)
        return call("sample", pool, self.from_on(1, 2, scope, 0))

    def filled_array(self, scope, depth):
        def listed():
            count = self.random.randint(1, 3)
            return "list", [self.integer(scope, depth - 1) for _ in range(count)]

        def extreme():
            arrays = [self.filled_array(scope, depth - 1) for _ in range(2)]
            arguments = arrays if self.odds(0.5) else [("list", arrays)]
            return call(self.random.choice(["min", "max"]), *arguments)

        def joined():
            return call("concat", self.array(scope, depth - 1), self.filled_array(scope, 0))

        variables, deep = self.readable(scope, "array", "list", "grid", "shelf"), depth > 0

        def held():
            variable = self.random.choice(variables)
            has_rows = variable.kind in ("grid", "shelf")
            return self.cell(variable, scope, 0, 1) if has_rows else name(variable)

        def either():
            arrays = [self.filled_array(scope, depth - 1) for _ in range(2)]
            if "draw" not in scope.effects or self.odds(0.5):
                return "?", self.condition(scope, 0), *arrays
            scope.used.add("draw")
            return call("pick", ("list", arrays))

        functions = self.callable(scope, gives_array=True) if depth >= 0 else []
        return self.one_of(
            (2, listed),
            (deep, either),
            (4 * bool(functions), lambda: self.apply(self.random.choice(functions), scope, depth)),
            (4 * bool(variables), held),
            (deep, lambda: ("collect", self.generator(scope, depth - 1, is_filled=True))),
            (2 * deep, lambda: self.reordered(self.filled_array(scope, depth - 1), scope)),
            (deep, joined),
            (deep, extreme),
            ("draw" in scope.effects, lambda: self.sample(scope, depth - 1)),
        )
