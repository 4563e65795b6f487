"""The language's values, operators and built-in functions, as docs/language.md defines them."""

import itertools
import math
import operator
from collections import Counter, namedtuple
from fractions import Fraction

Array = namedtuple("Array", "items low", defaults=[1])


class Fault(Exception):
    """The model meets an error."""


def plain(value):
    return int(value) if value.denominator == 1 else value


def ensure(condition):
    if not condition:
        raise Fault


def steps(first, bound, step=1):
    ensure(step)
    return Array(tuple(plain(first + k * step) for k in range((bound - first) // step + 1)))


def offset(array, index):
    ensure(0 <= index - array.low < len(array.items))
    return index - array.low


def element(value, indices):
    for index in indices:
        value = value.items[offset(value, index)]
    return value


def replaced(whole, indices, value):
    if not indices:
        return value
    items, k = whole.items, offset(whole, indices[0])
    return Array(items[:k] + (replaced(items[k], indices[1:], value),) + items[k + 1:], whole.low)


def extreme(function):
    return lambda *given: function(given if len(given) > 1 else given[0].items)


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": lambda base, exponent: Fraction(base) ** exponent,
    "&": operator.and_,
    "|": operator.or_,
    "xor": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

FUNCTIONS = {
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "gcd": math.gcd,
    "popcount": lambda n: bin(n).count("1"),
    "binom": lambda n, k: math.comb(n, k) if 0 <= k <= n else 0,
    "factorial": math.factorial,
    "numerator": lambda x: x.numerator,
    "denominator": lambda x: x.denominator,
    "answer": lambda x: x,
    "min": extreme(min),
    "max": extreme(max),
    "sum": lambda s: plain(sum(s.items)),
    "product": lambda s: plain(math.prod(s.items)),
    "any": lambda s: int(any(s.items)),
    "all": lambda s: int(all(s.items)),
    "count": lambda s: sum(item != 0 for item in s.items),
    "len": lambda s: len(s.items),
    "sorted": lambda s: Array(tuple(sorted(s.items)), s.low),
    "reversed": lambda s: Array(s.items[::-1], s.low),
    "concat": lambda *parts: Array(sum((part.items for part in parts), ())),
}


def weighted(items, weights):
    ensure(len(items) == len(weights) and min(weights) >= 0 and any(weights))
    law = Counter()
    for item, weight in zip(items, weights):
        law[item] += weight
    total = sum(weights)
    return [(Fraction(weight, total), item) for item, weight in law.items() if weight]


def alike(items):
    items = list(items)
    return weighted(items, [1] * len(items))


def binomial(tries, p):
    ensure(0 <= p <= 1)
    counts = range(tries + 1)
    return weighted(counts, [math.comb(tries, k) * p**k * (1 - p) ** (tries - k) for k in counts])


def options(*given):
    return alike(given if len(given) > 1 else given[0].items)


# Each gives a list of (probability, outcome).
DRAWS = {
    "uniform": lambda low, high: alike(range(low, high + 1)),
    "chance": lambda p: weighted([1, 0], [p, 1 - p]),
    "pick": lambda s, weights=None: weighted(s.items, weights.items) if weights else alike(s.items),
    "dice": lambda n, sides: alike(map(sum, itertools.product(range(1, sides + 1), repeat=n))),
    "binomial": binomial,
    "shuffled": lambda s: alike(Array(order, s.low) for order in itertools.permutations(s.items)),
    "sample": lambda s, k: alike(map(Array, itertools.permutations(s.items, k))),
    "choose": options,
    "oppose": options,
}
