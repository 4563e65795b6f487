"""Random statements for an output block. A printed item is paired with whether it is an answer."""

from dataclasses import replace

from expressions import ORDERS, Scope, call, compare, name, number, span
from processes import Processes


def fixed_part(scope):
    return replace(scope, variables=[v for v in scope.variables if v.is_fixed], functions=[])


class Models(Processes):
    def tally_term(self, tally, scope):
        fixed = fixed_part(scope)
        if not tally.bounds or self.odds(0.5):
            return self.cell(tally, fixed, 0)
        row, bounds = self.cell(tally, fixed, 0, len(tally.bounds) - 1), tally.bounds[-1]
        if self.odds(0.3):
            return call("sum", row)
        if self.odds(0.3):
            ends = [self.from_on(bounds.start, len(bounds), fixed, 0) for _ in range(2)]
            step = self.random.choice([None, None, number(-1), number(2)])
            return call("sum", ("slice", row, span(*ends, step)))
        index = self.new_variable("integer", is_fixed=True)
        term = "*", self.integer(fixed.inner(index), 1), ("index", row, name(index))
        clause = index, span(number(bounds.start), number(bounds.stop - 1))
        condition = self.condition(fixed.inner(index), 0) if self.odds(0.3) else None
        return call("sum", ("generator", term, [clause], condition))

    def average(self, scope, depth):
        """Linear in the tallies, unless they are bounded and so may be part of the state."""
        tallies, fixed = [v for v in scope.variables if v.is_tally], fixed_part(scope)
        if not tallies:
            return self.rational(scope, depth) if self.odds(0.3) else self.integer(scope, depth)

        def term():
            return self.average(scope, depth - 1)

        deep = depth > 0
        return self.one_of(
            (5, lambda: self.tally_term(self.random.choice(tallies), scope)),
            (1, lambda: self.integer(scope, depth)),
            (4 * deep, lambda: (self.random.choice("+-"), term(), term())),
            (deep, lambda: ("+", term(), self.integer(scope, 1))),
            (deep, lambda: ("*", *self.random.sample([term(), self.rational(fixed, 0)], 2))),
            (deep, lambda: ("/", term(), self.nonzero(fixed, 0))),
            (deep, lambda: ("neg", term())),
            (deep, lambda: ("?", self.condition(fixed, 0), term(), term())),
            (deep * (not self.has_cycles) / 2, lambda: ("*", term(), self.average(scope, 0))),
        )

    def ask(self, statistic, subject):
        if self.has_decisions or (statistic != "variance" and self.odds(0.1)):
            goal = self.random.choice(["max_", "min_"])
            statistic = goal + statistic.replace("variance", "expect")
        return call(statistic, subject)

    def query(self, scope):
        statistic = self.random.choice(["prob", "prob", "expect", "expect", "variance"])
        maker = self.condition if statistic == "prob" else self.average
        if self.has_decisions or self.odds(0.7):
            return self.ask(statistic, maker(scope, self.random.randint(0, 2)))
        if statistic == "variance" and self.has_cycles:
            maker = self.rational  # with `given`, a tally would be part of the state
        subject = maker(scope, self.random.randint(0, 2))
        return call(statistic, ("given", subject, self.condition(scope, self.random.randint(0, 1))))

    def answer(self, scope):
        def operands():
            other = self.query(scope) if self.odds(0.6) else self.rational(fixed_part(scope), 0)
            return self.random.sample([self.query(scope), other], 2)

        return self.one_of(
            (12, lambda: self.query(scope)),
            (3, lambda: (self.random.choice(["+", "-", "*", "/", "//", "%"]), *operands())),
            (1, lambda: call(self.random.choice(["min", "max"]), *operands())),
            (1, lambda: call(self.random.choice(["abs", "floor", "ceil"]), self.query(scope))),
            (0.5, lambda: ("**", self.query(scope), self.small(-2, 3))),
        )

    def checksum(self, scope):
        """Any slip in a variable's last value shows in this."""
        total = number(0)
        for variable in self.readable(scope, "integer", "rational", "array", "list", "grid"):
            value = self.cell(variable, Scope(), 0) if variable.kind == "grid" else name(variable)
            if variable.kind in ("array", "list"):
                value = "+", call("sum", value), ("*", self.cell(variable, Scope(), 0), number(5))
            total = "+", ("*", total, number(3)), value
        return "print", [(self.ask(statistic, total), True) for statistic in ("expect", "variance")]

    def reuse(self, scope):
        """An answer inside a later query."""
        earlier = self.new_variable("rational")
        if self.odds(0.5):
            order = self.random.choice(ORDERS)
            later = self.ask("prob", compare(self.rational(scope, 1), order, name(earlier)))
        else:
            later = self.ask("expect", ("*", name(earlier), self.average(scope, 1)))
        body = [("var", [earlier], [self.query(scope)]), ("print", [(later, True)])]
        return "if", number(1), body, []

    def table(self, scope):
        """One query, asked for many values."""
        arrays = self.odds(0.2)
        key = self.array(scope, 1) if arrays else self.rational(scope, self.random.randint(0, 1))
        item = self.new_variable("row" if arrays else "rational", is_fixed=True)
        over = call("support", key)
        if not arrays and self.odds(0.4):
            item.kind, over = "integer", span(number(-1), number(3))
        inner = scope.inner(item)
        left, right = self.random.sample([key, name(item)], 2)
        condition = compare(left, "==", right)
        if self.odds(0.3):
            condition = "and", condition, self.condition(inner, 0)
        answer = self.ask("prob", condition) if self.odds(0.7) else self.query(inner)
        if not self.has_decisions and self.odds(0.3):
            answer = call("expect", ("given", self.average(inner, 1), condition))
        return "for", item, over, [("print", [(name(item), False), (answer, True)])]

    def output_statement(self, scope):
        def printing(maker, is_answer):
            return lambda: ("print", [(maker(), is_answer)])

        def comparison():
            return compare(self.answer(scope), self.random.choice(ORDERS), self.answer(scope))

        return self.one_of(
            (8, printing(lambda: self.answer(scope), True)),
            (2, lambda: self.table(scope)),
            (1 + 3 * self.is_tangled, lambda: self.checksum(scope)),
            (1, lambda: self.reuse(scope)),
            (1, printing(comparison, False)),
            (0.5, printing(lambda: call("denominator", self.query(scope)), False)),
            (1, printing(lambda: self.rational(fixed_part(scope), 3), False)),
        )
