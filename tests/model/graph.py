"""Every run of a process as one graph, and its values by Gaussian elimination over fractions."""

import copy
import heapq
from fractions import Fraction


class NoValue(Exception):
    """The query has no value, or none that these plain methods find."""


class Vertex:
    """A moment in a run. It is open until the interpreter gives it a future."""

    __slots__ = ("kind", "edges", "same", "gain", "memory")

    def __init__(self):
        self.kind = "open"  # then chance, choose, oppose, end, discarded or endless
        self.edges = []  # of (probability, vertex); a decision's probabilities mean nothing
        self.same = self.gain = self.memory = None

    def find(self):
        while self.same:
            self = self.same
        return self

    def join(self, other):
        """Gives this open vertex the future of another."""
        if other.find() is self:
            self.kind = "endless"
        else:
            self.same = other.find()


def postorder(start):
    order, seen, stack = [], {start}, [(start, 0)]
    while stack:
        vertex, done = stack.pop()
        if done == len(vertex.edges):
            order.append(vertex)
            continue
        stack.append((vertex, done + 1))
        target = vertex.edges[done][1].find()
        if target not in seen:
            seen.add(target)
            stack.append((target, 0))
    return order


class Equations:
    """x = rows x + b, where x is 0 in a cycle that has no way out."""

    def __init__(self, rows, spend):
        self.steps, self.rows, self.has_trap = [], [], False
        for number, edges in enumerate(rows):
            row, steps = {}, []
            for probability, target in edges:
                row[target] = row.get(target, 0) + probability
            earlier = sorted(target for target in row if target < number)
            while earlier:
                other = heapq.heappop(earlier)
                factor = row.pop(other)
                steps.append((other, factor))
                spend(len(self.rows[other]) * (1 + factor.denominator.bit_length() // 256))
                for target, probability in self.rows[other].items():
                    if target < number and target not in row:
                        heapq.heappush(earlier, target)
                    row[target] = row.get(target, 0) + factor * probability
            leaving = 1 - row.pop(number, 0)
            self.has_trap |= not leaving
            scale = 1 if leaving == 1 else 1 / Fraction(leaving) if leaving else 0
            self.steps.append((steps, scale))
            self.rows.append({target: p * scale for target, p in row.items()})

    def solve(self, constants):
        x = list(constants)
        for number, (steps, scale) in enumerate(self.steps):
            x[number] = scale * sum((p * x[other] for other, p in steps if x[other]), x[number])
        for number in reversed(range(len(x))):
            x[number] = sum((p * x[other] for other, p in self.rows[number].items()), x[number])
        return x


class Graph:
    """Vertices are numbered so that the start is the last. A query gives a `payoff` for the memory
    of each ending, and a `factor` for each cell that gains."""

    def __init__(self, start, spend):
        self.vertices, self.spend = postorder(start.find()), spend
        number = {vertex: k for k, vertex in enumerate(self.vertices)}
        self.rows = [[(p, number[target.find()]) for p, target in v.edges] for v in self.vertices]
        self.kinds = [vertex.kind for vertex in self.vertices]
        self.endings = [vertex.memory for vertex in self.vertices if vertex.kind == "end"]
        self.decisions = [k for k, kind in enumerate(self.kinds) if kind in ("choose", "oppose")]
        if not self.decisions:
            self.equations = Equations(self.rows, spend)
            self.kept = 1 - self.equations.solve(int(k == "discarded") for k in self.kinds)[-1]

    def given(self, holds):
        """The graph in which only the runs count that end with the condition true."""
        graph, counts = copy.copy(self), self.at_endings(lambda memory: int(holds(memory) != 0))
        graph.kinds = [k if k != "end" or c else "discarded" for k, c in zip(self.kinds, counts)]
        graph.endings = [vertex.memory for vertex, c in zip(self.vertices, counts) if c]
        graph.kept = self.equations.solve(counts)[-1]
        if not graph.kept:
            raise NoValue
        return graph

    def at_endings(self, payoff):
        return [payoff(v.memory) if k == "end" else 0 for v, k in zip(self.vertices, self.kinds)]

    def rewards(self, factor):
        return [v.gain[1] * factor(v.gain[0]) if v.gain else 0 for v in self.vertices]

    def mean(self, final):
        return Fraction(self.equations.solve(final)[-1], self.kept)

    def moments(self, payoff, factor):
        """The first two. A vertex that gains r has one edge, so (r + later)^k is easy to expand."""
        if self.equations.has_trap or "endless" in self.kinds:
            raise NoValue
        final, rewards = self.at_endings(payoff), self.rewards(factor)
        ends = self.equations.solve(self.at_endings(lambda memory: 1))
        first = self.equations.solve(f + r * e for f, r, e in zip(final, rewards, ends))
        second = self.equations.solve(
            f * f + r * (2 * m - r * e) for f, r, m, e in zip(final, rewards, first, ends)
        )
        return Fraction(first[-1], self.kept), Fraction(second[-1], self.kept)

    def avoiding(self, rows, goals, avoiders):
        """Where the `avoiders` can make sure that no goal is ever reached."""
        safe = {k for k in range(len(rows)) if not goals[k]}
        while True:
            self.spend(len(safe))
            before = len(safe)
            for k in sorted(safe):
                if not (any if k in avoiders else all)(target in safe for _, target in rows[k]):
                    safe.remove(k)
            if len(safe) == before:
                return safe

    def improve(self, strategy, values, better):
        changed = False
        for k in strategy:
            for _, target in self.rows[k]:
                if better(values[target], values[strategy[k]]):
                    strategy[k], changed = target, True
        return changed

    def play(self, constants, maximiser):
        """Strategy iteration. Never ending is worth 0, so unless every play ends, the constants
        must be those of a probability."""
        up = {k: self.rows[k][0][1] for k in self.decisions if self.kinds[k] == maximiser}
        down = {k: self.rows[k][0][1] for k in self.decisions if k not in up}
        while True:
            rows = [[(1, up[k])] if k in up else row for k, row in enumerate(self.rows)]
            zero = self.avoiding(rows, constants, down) if min(constants) >= 0 else set()
            while True:
                played = [
                    [] if k in zero else [(1, down[k])] if k in down else row
                    for k, row in enumerate(rows)
                ]
                values = Equations(played, self.spend).solve(constants)
                if not self.improve(down, values, lambda new, old: new < old):
                    break
            if not self.improve(up, values, lambda new, old: new > old):
                return values[-1]

    def best_expectation(self, payoff, factor, maximiser):
        if self.avoiding(self.rows, self.at_endings(lambda memory: 1), set(self.decisions)):
            raise NoValue
        constants = [f + r for f, r in zip(self.at_endings(payoff), self.rewards(factor))]
        return self.play(constants, maximiser)
