"""Interprets a syntax tree by following every outcome of every draw, and analyses nothing.

A run is a pair: its memory, which is a tuple of every variable's value, and its vertex in the
graph. An expression takes a run to a list of (value, run). A statement takes a list of runs to
those that go on after it, and hands the others to the lists in `exits`.
"""

from builtin import COMPARISONS, DRAWS, FUNCTIONS, OPERATORS, Array, Fault
from builtin import element, ensure, plain, replaced, steps
from graph import Graph, Vertex

LONGEST_SEQUENCE = 600
MOST_BITS = 3000


class TooLarge(Exception):
    pass


def put(run, slot, value):
    memory, vertex = run
    return memory[:slot] + (value,) + memory[slot + 1:], vertex


def bind(run, names, item):
    """To a loop's variable, or unpacked to a list of them. None clears them."""
    if not isinstance(names, list):
        return put(run, names.slot, item)
    for position, variable in enumerate(names):
        run = put(run, variable.slot, item and item.items[position])
    return run


def merged(runs):
    vertices = {}
    for memory, vertex in runs:
        if vertices.setdefault(memory, vertex) is not vertex:
            vertex.join(vertices[memory])
    return list(vertices.items())


def place_of(target):
    """The variable and the index expressions of `a[i][j]`."""
    if target[0] == "variable":
        return target[1], []
    variable, indices = place_of(target[1])
    return variable, indices + [target[2]]


def calculate(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, ZeroDivisionError) as error:
        raise Fault from error


class Interpreter:
    def __init__(self, budget):
        self.budget = budget
        self.stopped, self.printed, self.graph = [], [], None

    def spend(self, work):
        self.budget -= work
        if self.budget < 0:
            raise TooLarge

    def run_process(self, statements, slots):
        """Builds the graph, and returns how many runs pass the last statement."""
        start = Vertex()
        runs = [((None,) * slots, start)]
        for statement in statements:
            runs = self.execute(statement, runs, {})
        for memory, vertex in merged(runs + self.stopped):
            vertex.kind, vertex.memory = "end", memory
        self.graph = Graph(start, self.spend)
        return len(runs)

    # Expressions

    def evaluate(self, node, run):
        self.spend(1)
        kind = node[0]
        if kind == "number":
            return [(node[1], run)]
        if kind == "variable":
            return [(run[0][node[1].slot], run)]
        if kind in OPERATORS:
            return [(self.operate(kind, *pair), after) for pair, after in self.each(node[1:], run)]
        name = "conditional" if kind == "?" else kind
        return getattr(self, f"evaluate_{name}")(*node[1:], run)

    def each(self, nodes, run):
        """From left to right."""
        results = [((), run)]
        for node in nodes:
            results = [
                (values + (value,), after)
                for values, before in results
                for value, after in self.evaluate(node, before)
            ]
        return results

    def operate(self, symbol, left, right):
        value = plain(calculate(OPERATORS[symbol], left, right))
        if value.numerator.bit_length() + value.denominator.bit_length() > MOST_BITS:
            raise TooLarge
        return value

    def branch(self, condition, run, if_true, if_false):
        return [
            result
            for holds, after in self.evaluate(condition, run)
            for result in (if_true if holds else if_false)(after)
        ]

    def evaluate_conditional(self, condition, first, second, run):
        return self.branch(
            condition, run, lambda r: self.evaluate(first, r), lambda r: self.evaluate(second, r)
        )

    def evaluate_not(self, operand, run):
        return [(int(not value), after) for value, after in self.evaluate(operand, run)]

    def evaluate_neg(self, operand, run):
        return [(-value, after) for value, after in self.evaluate(operand, run)]

    def evaluate_and(self, left, right, run):
        return self.evaluate(("?", left, ("not", ("not", right)), ("number", 0)), run)

    def evaluate_or(self, left, right, run):
        return self.evaluate(("?", left, ("number", 1), ("not", ("not", right))), run)

    def evaluate_compare(self, first, links, run):
        holding, failed = self.evaluate(first, run), []
        for symbol, operand in links:
            pairs = [(x, *result) for x, r in holding for result in self.evaluate(operand, r)]
            holding = [(y, r) for x, y, r in pairs if COMPARISONS[symbol](x, y)]
            failed += [(0, r) for x, y, r in pairs if not COMPARISONS[symbol](x, y)]
        return failed + [(1, r) for _, r in holding]

    def evaluate_in(self, item, sequence, run):
        return [(int(x in s.items), after) for (x, s), after in self.each([item, sequence], run)]

    def evaluate_list(self, items, run):
        return [(Array(values), after) for values, after in self.each(items, run)]

    def evaluate_range(self, first, bound, step, run):
        results = self.each([first, bound, step or ("number", 1)], run)
        if any(by and (to - start) / by > LONGEST_SEQUENCE for (start, to, by), _ in results):
            raise TooLarge
        return [(steps(*values), after) for values, after in results]

    def evaluate_index(self, array, index, run):
        return [(element(a, [i]), after) for (a, i), after in self.each([array, index], run)]

    def evaluate_slice(self, array, indices, run):
        return [
            (Array(tuple(element(a, [i]) for i in chosen.items)), after)
            for (a, chosen), after in self.each([array, indices], run)
        ]

    def generate(self, value, clauses, condition, is_settled, items, run):
        if not clauses:

            def add(r):
                return [(items + (item,), after) for item, after in self.evaluate(value, r)]

            return self.branch(condition or ("number", 1), run, add, lambda r: [(items, r)])
        (variable, over), results = clauses[0], []
        inner = value, clauses[1:], condition, is_settled
        for sequence, start in self.evaluate(over, run):
            going = [(items, start)]
            for item in sequence.items:
                results += [(found, r) for found, r in going if is_settled(found)]
                going = [
                    result
                    for found, r in going
                    if not is_settled(found)
                    for result in self.generate(*inner, found, put(r, variable.slot, item))
                ]
            results += going
        return [(found, put(r, variable.slot, None)) for found, r in results]

    def evaluate_generator(self, value, clauses, condition, run, is_settled=lambda items: False):
        results = self.generate(value, clauses, condition, is_settled, (), run)
        return [(Array(items), after) for items, after in results]

    def evaluate_collect(self, generator, run):
        return self.evaluate(generator, run)

    def draw(self, name, arguments, run):
        if name in ("shuffled", "sample") and len(arguments[0].items) > 5:
            raise TooLarge
        if name == "uniform":
            self.spend(max(arguments[1] - arguments[0], 0))
        memory, vertex = run
        law = calculate(DRAWS[name], *arguments)
        self.spend(3 * len(law))
        vertex.kind = name if name in ("choose", "oppose") else "chance"
        vertex.edges = [(probability, Vertex()) for probability, _ in law]
        return [(value, (memory, edge[1])) for (_, value), edge in zip(law, vertex.edges)]

    def evaluate_call(self, name, arguments, run):
        if name in DRAWS:
            given = self.each(arguments, run)
            return [result for values, r in given for result in self.draw(name, values, r)]
        if name not in FUNCTIONS:
            return [(self.ask(name, arguments[0], run[0]), run)]
        if name in ("any", "all") and arguments[0][0] == "generator":
            is_settled = any if name == "any" else lambda items: not all(items)
            found = self.evaluate_generator(*arguments[0][1:], run, is_settled)
            given = [((sequence,), after) for sequence, after in found]
        else:
            given = self.each(arguments, run)
        return [(calculate(FUNCTIONS[name], *values), after) for values, after in given]

    def evaluate_apply(self, function, arguments, run):
        results, own = [], slice(function.slots.start, function.slots.stop)
        for values, inside in self.each(arguments, run):
            outer = inside[0][own]
            for parameter, value in zip(function.parameters, values):
                inside = put(inside, parameter.slot, value)
            exits = {"return": []}
            ensure(not self.block(function.body, [inside], exits))
            for value, (memory, vertex) in exits["return"]:
                results.append((value, (memory[: own.start] + outer + memory[own.stop:], vertex)))
        return results

    # Queries

    def ask(self, name, subject, output_memory):
        def value_at(ending, node=None):
            memory = tuple(e if e is not None else o for e, o in zip(ending, output_memory))
            results = self.evaluate(node or subject, (memory, Vertex()))
            ensure(results)
            return results[0][0]

        def factor(cell):
            """The subject is linear in the unbounded tallies, so one more in a cell shows it."""
            (slot, indices), ending = cell, graph.endings[0]
            if cell not in factors and ending[slot] is not None:
                raised = replaced(ending[slot], indices, element(ending[slot], indices) + 1)
                factors[cell] = value_at(put((ending, None), slot, raised)[0]) - value_at(ending)
            return factors.get(cell, 0)

        graph, factors = self.graph, {}
        self.spend(len(graph.vertices))
        if subject[0] == "given":
            _, subject, condition = subject
            graph = graph.given(lambda ending: value_at(ending, condition))
        maximiser = "choose" if name.startswith("max") else "oppose"
        if name == "support":
            return Array(tuple(sorted(set(map(value_at, graph.endings)))))
        if name.endswith("prob"):
            holds = graph.at_endings(lambda memory: int(value_at(memory) != 0))
            return plain(graph.play(holds, maximiser) if graph.decisions else graph.mean(holds))
        if graph.decisions:
            return plain(graph.best_expectation(value_at, factor, maximiser))
        mean, square = graph.moments(value_at, factor)
        return plain(square - mean * mean if name == "variance" else mean)

    # Statements

    def execute(self, statement, runs, exits):
        return merged(getattr(self, f"execute_{statement[0]}")(*statement[1:], runs, exits))

    def block(self, statements, runs, exits):
        for statement in statements:
            runs = self.execute(statement, runs, exits) if runs else runs
        for kind, *parts in statements:
            for variable in parts[0] if kind == "var" else parts[:1] if kind == "fill" else []:
                runs = [put(run, variable.slot, None) for run in runs]
        return merged(runs)

    def results(self, node, runs):
        return [result for run in runs for result in self.evaluate(node, run)]

    def split(self, condition, runs):
        results = self.results(condition, runs)
        return [r for holds, r in results if holds], [r for holds, r in results if not holds]

    def store(self, variable, indices, value, run):
        memory, vertex = run
        old = memory[variable.slot]
        if not variable.is_unbounded or old is None:
            return put(run, variable.slot, replaced(old, indices, value))
        vertex.kind, vertex.edges = "chance", [(1, Vertex())]
        vertex.gain = (variable.slot, indices), value - element(old, indices)
        return memory, vertex.edges[0][1]

    def assign(self, targets, sources, runs, combine):
        places, done = [place_of(target) for target in targets], []
        operands = [*sources, *(("list", indices) for _, indices in places)]
        for values, run in (result for before in runs for result in self.each(operands, before)):
            given = values[: len(sources)] if len(sources) == len(targets) else values[0].items
            ensure(len(given) == len(targets))
            for (variable, _), value, indices in zip(places, given, values[len(sources):]):
                value = combine(run[0][variable.slot], indices.items, value)
                run = self.store(variable, indices.items, value, run)
            done.append(run)
        return done

    def execute_assign(self, targets, sources, runs, exits):
        return self.assign(targets, sources, runs, lambda whole, indices, value: value)

    def execute_var(self, variables, sources, runs, exits):
        return self.execute_assign([("variable", v) for v in variables], sources, runs, exits)

    def execute_update(self, symbol, target, source, runs, exits):
        def combine(whole, indices, value):
            return self.operate(symbol, element(whole, indices), value)

        return self.assign([target], [source], runs, combine)

    def execute_fill(self, variable, source, runs, exits):
        results = self.results(source, runs)
        for bounds in reversed(variable.bounds):
            results = [(Array((value,) * len(bounds), bounds.start), r) for value, r in results]
        return [put(run, variable.slot, value) for value, run in results]

    def execute_read(self, variable, value, runs, exits):
        return [put(run, variable.slot, value) for run in runs]

    def execute_fn(self, function, runs, exits):
        return runs

    def execute_evaluate(self, node, runs, exits):
        return [run for _, run in self.results(node, runs)]

    def execute_if(self, condition, first, second, runs, exits):
        holding, failing = self.split(condition, runs)
        return self.block(first, holding, exits) + self.block(second, failing, exits)

    def turn(self, body, runs, exits, left):
        inner = {**exits, "break": left, "continue": []}
        return merged(self.block(body, runs, inner) + inner["continue"])

    def execute_while(self, condition, body, runs, exits):
        tops, left = {}, []
        while runs:
            fresh = []
            for memory, vertex in runs:
                if memory in tops:
                    vertex.join(tops[memory])
                else:
                    tops[memory] = vertex
                    fresh.append((memory, vertex))
            holding, failing = self.split(condition or ("number", 1), fresh)
            left += failing
            runs = self.turn(body, holding, exits, left)
        return left

    def execute_for(self, variable, over, body, runs, exits):
        starts, left = {}, []
        for sequence, run in self.results(over, runs):
            starts.setdefault(sequence.items, []).append(run)
        for items, going in starts.items():
            for item in items:
                going = [bind(run, variable, item) for run in going] if variable else going
                going = self.turn(body, going, exits, left)
            left += going
        return [bind(run, variable, None) for run in left] if variable else left

    def execute_repeat(self, count, body, runs, exits):
        return self.execute_for(None, ("range", ("number", 1), count, None), body, runs, exits)

    def execute_break(self, runs, exits):
        exits["break"] += runs
        return []

    def execute_continue(self, runs, exits):
        exits["continue"] += runs
        return []

    def execute_return(self, source, runs, exits):
        exits["return"] += self.results(source, runs)
        return []

    def execute_stop(self, runs, exits):
        self.stopped += runs
        return []

    def execute_observe(self, condition, runs, exits):
        holding, failing = self.split(condition, runs)
        for _, vertex in failing:
            vertex.kind = "discarded"
        return holding

    def execute_assert(self, condition, runs, exits):
        holding, failing = self.split(condition, runs)
        ensure(not failing)
        return holding

    def execute_print(self, items, runs, exits):
        ((values, _),) = self.each([node for node, _ in items], runs[0])
        self.printed.append([(value, is_answer) for value, (_, is_answer) in zip(values, items)])
        return runs
