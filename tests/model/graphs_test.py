"""Holds the functions of edge lists to their definitions, and to graphs of a contest's size."""

import random
import subprocess
import tempfile
import unittest
from pathlib import Path

MODEL = """
cases until eof
read first, last, m
read u[i], v[i] for i in 1..m
fn inside() { return all(x in first..last for x in concat(u, v)) }
output {
    print tree(first..last, u, v), connected(first..last, u, v), acyclic(first..last, u, v),
          simple(u, v)
    if inside() and m < 100 {
        var lists = neighbours(first..last, u, v)
        for x in first..last { print x, lists[x] }
    }
}
"""


def reachable(start, arcs):
    """By one arc or more."""
    found = set()
    for _ in arcs:
        found |= {b for a, b in arcs if a == start or a in found}
    return found


def expected(vertices, edges):
    inside = all(x in vertices for edge in edges for x in edge)
    arcs = [arc for a, b in edges for arc in [(a, b), (b, a)]]
    connected = inside and all(x in reachable(vertices[0], arcs) for x in vertices[1:])
    tests = [connected and len(edges) == len(vertices) - 1, connected,
             inside and not any(x in reachable(x, edges) for x in vertices),
             len(set(arcs)) == len(arcs)]
    lists = [[x] + [b for a, b in arcs if a == x] for x in vertices if inside]
    return [" ".join(str(int(x)) for x in line) for line in [tests] + lists]


def solve(graphs):
    text = "".join(f"{vertices.start} {vertices.stop - 1} {len(edges)}\n"
                   + "".join(f"{a} {b}\n" for a, b in edges) for vertices, edges in graphs)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "m.prob")
        path.write_text(MODEL)
        return subprocess.run(["./probity", "solve", path], input=text, stdout=subprocess.PIPE,
                              text=True, check=True).stdout.splitlines()


class Graphs(unittest.TestCase):
    def test_small(self):
        chance = random.Random(1)
        graphs = []
        for _ in range(3000):
            first, size = chance.choice([1, 1, 0, -3]), chance.randint(0, 6)
            ends = range(first, first + size + (size == 0 or chance.random() < 0.1))
            count = max(0, size - 1 + chance.choice([-1, 0, 0, 0, 1, 3]))
            graphs.append((range(first, first + size),
                           [(chance.choice(ends), chance.choice(ends)) for _ in range(count)]))
        self.assertEqual(solve(graphs), [line for graph in graphs for line in expected(*graph)])

    def test_long_paths(self):
        vertices = range(1, 200001)
        path = [(x, x + 1) for x in vertices[:-1]]
        graphs = [path, path[::-1], path + [(vertices[-1], 1)], path[1:] + [path[-1]]]
        self.assertEqual(solve([(vertices, edges) for edges in graphs]),
                         ["1 1 1 1", "1 1 1 1", "0 1 0 1", "0 0 1 0"])


if __name__ == "__main__":
    unittest.main()
