"""Random processes."""

from builtin import Array
from expressions import Expressions, Scope, call, compare, name, number, span
from syntax import Function

KINDS = {"integer": 16, "rational": 2, "array": 4, "grid": 2, "list": 2, "shelf": 1}


def declared(variable, value):
    return ("fill", variable, value) if variable.bounds else ("var", [variable], [value])


class Processes(Expressions):
    def __init__(self, random):
        super().__init__(random)
        self.has_cycles, self.has_decisions = self.odds(0.55), self.odds(0.25)
        self.observes = not self.has_decisions and self.odds(0.3)
        self.depth = random.choice([1, 1, 2, 2, 3])
        self.input = []
        # A few statements whose calls change their operands, around the first draw.
        self.is_tangled = self.odds(0.25)
        if self.is_tangled:
            self.call_weight, self.depth = 20, 2

    def writable(self, scope, *kinds):
        """A function with no right to write may still change its own variables."""
        variables = self.readable(scope, *kinds)
        return [v for v in variables if not v.is_read_only and self.may_write(v, scope)]

    def may_write(self, variable, scope):
        return "write" in scope.effects or variable.slot >= self.first_local

    def target(self, variable, scope, levels=2):
        if variable.slot < self.first_local:
            scope.used.add("write")
        if variable.kind == "list":
            return self.cell(variable, scope.without("write"), 0)
        return self.cell(variable, scope, self.random.choice([0, 0, 1]), levels)

    def confined(self, value, scope):
        if not scope.may_recur and self.odds(0.5):
            return value
        if self.odds(0.7):
            return "%", value, self.small(2, 4)
        return call("max", number(0), call("min", value, self.small(2, 4)))

    def decides(self, scope):
        return "decide" in scope.effects and self.odds(0.3)

    def value(self, scope):
        """All that one statement draws or decides."""
        if not self.decides(scope):
            return self.integer(scope, self.random.randint(0, self.depth))
        deciders = [f for f in scope.functions if "decide" in f.effects <= scope.effects]
        if deciders and self.odds(0.5):
            return self.apply(self.random.choice(deciders), scope.without("draw"), 1)
        return self.random.choice("+-"), self.decision(scope), self.integer(scope, 0)

    def test(self, scope):
        if self.decides(scope):
            return compare(self.decision(scope), "<", self.integer(scope, 0))
        return self.condition(scope, self.random.randrange(self.depth))

    def bounds(self, levels):
        lows = [self.random.choice([1, 1, 0, -2]) for _ in range(levels)]
        return tuple(range(low, low + self.random.randint(2, 4 - levels)) for low in lows)

    def declaration(self, scope):
        (kind,) = self.random.choices(list(KINDS), KINDS.values())
        levels = {"array": 1, "shelf": 1, "grid": 2}.get(kind, 0)
        variables = [self.new_variable(kind, bounds=self.bounds(levels))]
        if kind == "shelf":
            statement = "fill", variables[0], self.filled_array(scope, 0)
        elif levels:
            statement = "fill", variables[0], self.confined(self.value(scope), scope)
        elif kind != "integer":
            maker = self.filled_array if kind == "list" else self.rational
            value = call("concat", maker(scope, 1)) if kind == "list" else maker(scope, 1)
            statement = "var", variables, [value]
        elif self.odds(0.15):
            variables.append(self.new_variable(kind))
            pair = "list", [self.integer(scope, 0), self.integer(scope, 0)]
            statement = "var", variables, [self.reordered(pair, scope)]
        else:
            statement = "var", variables, [self.value(scope)]
        scope.variables.extend(variables)
        return statement

    def tally(self, scope):
        levels = self.random.choice([0, 0, 1, 1, 2])
        variable = self.new_variable(
            ["integer", "array", "grid"][levels],
            bounds=self.bounds(levels),
            is_tally=True,
            is_unbounded=self.has_cycles,
        )
        start = self.integer(scope, 0) if self.odds(0.4) else number(0)
        scope.variables.append(variable)
        return declared(variable, start)

    def gain(self, variable, scope):
        def wide():
            scope.used.add("draw")
            return self.uniform(scope.pure(), 0, self.random.randint(29, 34))

        rewrites = self.odds(0.3)
        if rewrites and variable.is_unbounded:
            scope = scope.without("write")
        amount = self.one_of(
            (2, lambda: self.small(1, 3)),
            (3, lambda: self.value(scope)),
            (1, lambda: self.rational(scope, 1)),
            ("draw" in scope.effects, wide),
        )
        scope.used.add("write")
        if not rewrites:
            quiet = scope.without("draw") if self.has_decisions else scope
            return "update", self.random.choice("++-"), self.target(variable, quiet), amount
        target, indices = name(variable), self.readable(scope, "integer")
        for bounds in variable.bounds:
            offset = "%", name(self.random.choice(indices)), number(len(bounds))
            target = "index", target, ("+", offset, number(bounds.start))
        sums = [("+", target, amount), ("-", target, amount), ("+", amount, target)]
        return "assign", [target], [self.random.choice(sums)]

    def assignment(self, variable, scope):
        if variable.kind == "rational":
            value = self.rational(scope, self.depth)
            if scope.may_recur:
                value = "/", ("%", call("floor", value), number(3)), self.nonzero(Scope(), 0)
            return "assign", [self.target(variable, scope)], [value]
        if scope.may_recur or self.odds(0.5):
            value = self.confined(self.value(scope), scope)
            return "assign", [self.target(variable, scope)], [value]
        symbol = self.random.choice("+ + + - - * | & // % << >>".split())
        if symbol in ("<<", ">>"):
            value = self.below(4, scope, 1)
        else:
            value = self.nonzero(scope, 1) if symbol in ("//", "%") else self.value(scope)
        return "update", symbol, self.target(variable, scope), value

    def rearrangement(self, variable, scope):
        self.target(variable, scope.pure())
        whole = name(variable)
        if variable.kind == "grid" and self.odds(0.7):
            row, other = (self.target(variable, scope, 1) for _ in range(2))
            return "assign", [row], [self.reordered(other, scope)]
        if variable.kind == "shelf" and self.odds(0.8):
            whole = self.target(variable, scope.pure())
        elif variable.kind != "list" or self.odds(0.3):
            return "assign", [whole], [self.reordered(whole, scope)]
        item = "list", [self.confined(self.integer(scope, 1), scope)]
        longer = call("concat", *self.random.sample([whole, item], 2))
        if scope.may_recur:
            longer = "slice", longer, span(number(1), number(2))
        return "assign", [whole], [longer]

    def exchange(self, variables, scope):
        targets = [self.target(self.random.choice(variables), scope) for _ in range(2)]
        values = targets[::-1]
        if self.odds(0.5):
            values = [self.confined(self.integer(scope, 1), scope) for _ in targets]
        return "assign", targets, [("list", values)] if self.odds(0.3) else values

    def walk(self, scope, depth):
        """Steps of a uniform, which may be wide, until a bound is passed."""
        scope.used.add("draw")
        is_wide, goes_up = self.odds(0.3), self.odds(0.5)
        place = self.new_variable("array", bounds=self.bounds(1)) if self.odds(0.3) else None
        place = place or self.new_variable("integer")
        position = self.cell(place, Scope(), 0)
        origin, width = self.constant()[1], self.random.randint(*(46, 70) if is_wide else (1, 3))
        least = self.random.randint(-self.has_cycles, 1) if self.has_cycles else 1
        distance = self.random.randint(2, 12) + (width // 2 if is_wide else 0)
        step = call("uniform", number(least), number(least + width))
        symbol, order = ("+", "<") if goes_up else ("-", ">")
        going = compare(position, order, number(origin + (distance if goes_up else -distance)))
        if least < 0:
            behind = number(origin + (-3 if goes_up else 3))
            going = "and", going, compare(behind, order, position)
        move = "update", symbol, position, step
        if self.odds(0.3):
            move = "assign", [position], [(symbol, position, step)]
        inner = scope.inner(may_recur=True, in_loop=False)
        body = [move] + self.statements(inner, depth - 1, self.random.randint(0, 1))
        scope.variables.append(place)
        return [declared(place, number(origin)), ("while", going, body)]

    def maze(self, scope):
        """One large cycle: moves round a ring, until they meet one of two exits."""
        scope.used.add("draw")
        size, position = self.random.choice([5, 9, 20, 60, 140]), self.new_variable("integer")
        inner = scope.inner(position, may_recur=True, in_loop=False)
        step = self.uniform(Scope(), 0, 2) if self.odds(0.6) else self.draw(inner.pure(), 0, inner)
        if "decide" in scope.effects:
            step = "+", self.decision(inner.pure() if self.odds(0.5) else Scope()), step
        stretched = "*", name(position), number(self.random.choice([1, 1, 2, 3]))
        scope.used.update(scope.effects & {"decide"})
        body = [("assign", [name(position)], [("%", ("+", stretched, step), number(size))])]
        tallies = [v for v in scope.variables if v.is_tally and "write" in scope.effects]
        body += [self.gain(tally, inner.without("draw")) for tally in tallies[:1]]
        scope.variables.append(position)
        going = compare(name(position), ">", number(1))
        return [("var", [position], [number(size // 2)]), ("while", going, body)]

    def bout(self, scope):
        """Two draws, and a chance whose arms each forget one, so that runs enter them alike."""
        scope.used.add("draw")
        rivals = [self.new_variable("integer") for _ in range(2)]
        draws = [declared(rival, self.uniform(scope.pure(), 0, 2)) for rival in rivals]
        chance = call("chance", self.probability(Scope(rivals), 0))
        arms = [self.statements(scope.inner(rival).without("draw"), 0, 1) for rival in rivals]
        return "if", number(1), [*draws, ("if", chance, *arms)], []

    def loop(self, scope, depth):
        count, kind = self.random.randint(1, 3), self.random.choice(["for", "repeat", "while"])
        if self.has_cycles and (kind == "while" or self.odds(0.4)):
            inner = scope.inner(in_loop=True, may_recur=True)
            if self.odds(0.6):
                return "while", self.test(inner), self.statements(inner, depth - 1, count)
            leave = "if", self.test(inner), [("break",)], []
            return "while", None, self.statements(inner, depth - 1, count) + [leave]
        inner = scope.inner(in_loop=True)
        if kind == "repeat":
            turns = self.from_on(self.random.randint(-1, 2), 3, scope, 1)
            return "repeat", turns, self.statements(inner, depth - 1, count)
        if self.odds(0.2):
            items = [self.new_variable("integer", is_read_only=True) for _ in range(2)]
            pairs = "list", [("list", [self.integer(scope, 0) for _ in items]) for _ in range(2)]
            body = self.statements(inner.inner(*items), depth - 1, count)
            return "for", items, self.reordered(pairs, scope), body
        over = self.range(scope, 1) if self.odds(0.6) else self.array(scope, 1)
        item = self.new_variable("integer", is_read_only=True)
        return "for", item, over, self.statements(inner.inner(item), depth - 1, count)

    def departure(self, scope):
        def give_back():
            maker = self.filled_array if scope.function.gives_array else self.integer
            return "return", maker(scope, 1)

        def stop():
            scope.used.add("leave")
            return ("stop",)

        return self.one_of(
            (3 * scope.in_loop, lambda: (self.random.choice(["break", "continue"]),)),
            (3 * bool(scope.function), give_back),
            ("leave" in scope.effects, stop),
            (0.01, lambda: ("assert", number(1))),
        )

    def statement(self, scope, depth):
        def branches():
            test, count = self.test(scope), self.random.randint(1, 2)
            first = self.statements(scope, depth - 1, count)
            return "if", test, first, self.statements(scope, depth - 1, self.random.randint(0, 1))

        def observe():
            scope.used.add("leave")
            return "observe", ("or", self.test(scope), self.test(scope))

        def on_one(variables, maker):
            return lambda: maker(self.random.choice(variables), scope)

        cells = self.writable(scope, "integer", "array", "grid", "list")
        numbers = cells + self.writable(scope, "rational")
        arrays = self.writable(scope, "array", "grid", "list", "shelf")
        tallies = [v for v in scope.variables if v.is_tally and "write" in scope.effects]
        functions = self.callable(scope)
        return self.one_of(
            (2, lambda: self.declaration(scope)),
            (7 * bool(numbers), on_one(numbers, self.assignment)),
            (5 * bool(tallies), on_one(tallies, self.gain)),
            (1.5 * bool(arrays), on_one(arrays, self.rearrangement)),
            (bool(cells), lambda: self.exchange(cells, scope)),
            (bool(functions), on_one(functions, lambda f, s: ("evaluate", self.apply(f, s, 1)))),
            (3 * (depth > 0), branches),
            ("draw" in scope.effects, lambda: self.bout(scope)),
            (3 * depth, lambda: self.loop(scope, depth)),
            (1 + scope.in_loop, lambda: ("if", self.test(scope), [self.departure(scope)], [])),
            (1.5 * (self.observes and "leave" in scope.effects), observe),
        )

    def extend(self, statements, scope, depth):
        if "draw" in scope.effects and self.odds(0.06 * depth):
            statements += self.walk(scope, depth)
        elif "draw" in scope.effects and self.has_cycles and self.odds(0.04 * depth):
            statements += self.maze(scope)
        else:
            statements.append(self.statement(scope, depth))

    def statements(self, scope, depth, count):
        statements, scope = [], scope.inner()
        for _ in range(count):
            self.extend(statements, scope, depth)
        return statements

    def function(self, outer):
        self.first_local = self.slots
        kinds = self.random.choices(["integer", "list"], [4, 1], k=self.random.randint(0, 2))
        function = Function(f"f{len(outer.functions)}", [*map(self.new_variable, kinds)])
        recurses = kinds[:1] == ["integer"] and self.odds(0.4)
        allowed = {"write"} if recurses else outer.effects
        effects = frozenset(effect for effect in sorted(allowed) if self.odds(0.7))
        function.gives_array = not recurses and "decide" not in effects and self.odds(0.3)
        scope = outer.inner(*function.parameters, effects=effects, used=set(), function=function)
        if not recurses:
            for _ in range(self.random.randint(0, 2)):
                self.extend(function.body, scope, 1)
        result = self.filled_array(scope, 0) if function.gives_array else self.value(scope)
        if not effects and not function.gives_array and self.odds(0.3):
            # So long that it is called, not written out.
            result = "+", result, call("max", *(self.integer(scope, 0) for _ in range(400)))
        if recurses:
            level, *others = function.parameters
            nearer = "-", ("%", name(level), number(4)), number(1)
            again = "apply", function, [nearer, *map(name, others)]
            level.is_read_only = True
            bottom = "if", compare(name(level), "<=", number(0)), [("return", result)], []
            function.body = [self.statement(scope, 0), bottom]
            operands = self.random.sample([again, self.integer(scope, 1)], 2)
            result = self.random.choice("+-*"), *operands
        function.body.append(("return", result))
        function.slots = range(self.first_local, self.slots)
        function.effects = frozenset(scope.used)
        self.first_local = 0
        outer.functions.append(function)
        return "fn", function

    def meddler(self, outer):
        """A function that only changes a variable."""
        self.first_local = self.slots
        variable = self.random.choice(self.writable(outer, *KINDS))
        scope = Scope(outer.variables, effects=frozenset(["write"]), may_recur=self.has_cycles)
        change = self.rearrangement if variable.kind == "shelf" else self.assignment
        function = Function(f"f{len(outer.functions)}", [], effects=scope.effects)
        function.body = [change(variable, scope), ("return", self.leaf(scope))]
        self.first_local = 0
        outer.functions.append(function)
        return "fn", function

    def tangle(self, scope):
        """Several values in one statement, to be kept while the later ones are evaluated."""
        def later():
            meddling = self.apply(self.random.choice(scope.functions[:2]), scope, 1)
            other = self.draw(scope.pure(), 0, scope) if self.odds(0.7) else self.leaf(scope)
            return "+", *self.random.sample([meddling, other], 2)

        variables = [self.new_variable("integer") for _ in range(3)]
        values = [self.leaf(scope), later(), self.integer(scope, 1)]
        statement = "var", variables, values
        if self.odds(0.4):
            item, stride = variables.pop(), ("+", ("%", later(), number(2)), number(1))
            count = "update", "+", name(variables[0]), number(1)
            statement = "for", item, span(number(-2), values[0], stride), [count]
            scope.variables += variables
            return [declared(variable, number(0)) for variable in variables] + [statement]
        scope.variables += variables
        return [statement]

    def fixed(self, scope, may_read):
        variable = self.new_variable("integer", is_fixed=True, is_read_only=True)
        scope.variables.append(variable)
        if not may_read or self.odds(0.5):
            return "var", [variable], [self.constant()]
        self.input.append(self.constant()[1])
        return "read", variable, self.input[-1]

    def read_array(self, scope):
        variable = self.new_variable("array", bounds=self.bounds(1))
        values = tuple(self.constant()[1] for _ in variable.bounds[0])
        self.input += values
        scope.variables.append(variable)
        return "read", variable, Array(values, variable.bounds[0].start)

    def process(self):
        """Returns the statements that come before any draw, the others, and their scope."""
        self.first_local = 0
        scope = Scope(effects=frozenset(["write"]))
        opening = [self.fixed(scope, True) for _ in range(self.random.randint(1, 2))]
        opening += [self.read_array(scope) for _ in range(self.odds(0.3))]
        opening += [self.declaration(scope) for _ in range(self.random.randint(1, 3))]
        opening += [self.tally(scope) for _ in range(self.random.choice([0, 1, 1, 2]))]
        scope.effects |= {"draw", "leave"} | ({"decide"} if self.has_decisions else set())
        opening += [self.meddler(scope) for _ in range(2 * self.is_tangled)]
        opening += [self.function(scope) for _ in range(self.random.choice([0, 1, 1, 2, 3]))]
        rest = self.tangle(scope) if self.is_tangled else []
        for _ in range(self.random.randint(0, 2) if self.is_tangled else self.random.randint(2, 6)):
            if self.odds(0.12):
                rest.append(self.tally(scope) if self.odds(0.6) else self.fixed(scope, False))
            self.extend(rest, scope, 2)
        return opening, rest, scope
