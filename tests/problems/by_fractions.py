"""Each kind solved in fractions, from its printed statement alone and without the package."""

import itertools
import math
import re
from fractions import Fraction

from perceptron_lab.problems.sheet import Table


def numbers(text):
    found = re.findall(r"(?<![\w₁₂₃])[−+]?\d+(?:[./]\d+)?", text)
    return [Fraction(each.replace("−", "-")) for each in found]


class Reader:
    def __init__(self, sheet):
        self.text = " ".join(block for block in sheet.blocks if isinstance(block, str))
        self.tables = [block.rows for block in sheet.blocks if isinstance(block, Table)]
        stated = sheet.convention.stated(True)
        self.low = numbers(stated)[0]
        self.fires_at_0, self.errs_at_0 = "≥" in stated, "or z = 0" in stated
        self.bias = "no bias" not in stated
        found = re.findall(r"w = (\(.*?\)(?: and b = \S+)?)", self.text)
        self.models = list(map(numbers, found))

    def fold(self, x):
        return [*x, 1] if self.bias else list(x)

    def z(self, v, x):
        return sum(a * b for a, b in zip(v, self.fold(x), strict=True))

    def out(self, z):
        return 1 if z > 0 or (z == 0 and self.fires_at_0) else self.low

    def visit(self, v, x, y, rate=1):
        z = self.z(v, x)
        wrong = self.out(z) != y or (z == 0 and self.errs_at_0)
        step = rate * wrong * (1 if y == 1 else -1)
        return z, wrong, [a + step * b for a, b in zip(v, self.fold(x), strict=True)]

    def listed(self, row=0):
        xs, ys = self.tables[0][row], next(r for r in self.tables[0] if r[0] == "y")
        return [(numbers(x), numbers(y)[0]) for x, y in zip(xs[1:], ys[1:], strict=True)]

    def rows(self):
        return [(numbers(row[1]), numbers(row[2])[0]) for row in self.tables[0]]


def outputs(r, _):
    zs = [r.z(r.models[0], numbers(row[1])) for row in r.tables[0]]
    assert zs.count(0) == 1
    return [each for z in zs for each in (z, r.out(z))]


def gate(r, key):
    X = [list(map(int, x)) for x in r.tables[0][0][1:]]
    tables = {row[0]: [numbers(y)[0] for y in row[1:]] for row in r.tables[0][1:]}
    assert [r.out(r.z(key[1:5], x)) for x in X] == tables.pop(key[0])
    (other,) = tables.values()
    pairs = [[X[int(k) - 1] for k in key[5:] if (other[int(k) - 1] == 1) == c] for c in (0, 1)]
    assert len(pairs[0]) == 2 and len({tuple(map(sum, zip(*p, strict=True))) for p in pairs}) == 1
    return key


def line(r, key):
    z = [r.z(r.models[0], key[k : k + 2]) for k in (0, 2, 4)]
    assert z[0] == z[1] == 0 < z[2] and key[:2] != key[2:4]
    return key


def weights(r, key):
    z = [r.z(key, numbers(x)) for x in re.findall(r"\(.*?\)", r.text)]
    assert z[0] == z[1] == 0 < z[2]
    return key


def distance(r, _):
    (v,), rows = r.models, r.rows()
    length = Fraction(math.isqrt(int(v[0] ** 2 + v[1] ** 2)))
    assert length**2 == v[0] ** 2 + v[1] ** 2 and all(r.out(r.z(v, x)) == y for x, y in rows)
    zs = [r.z(v, x) for x, _ in rows]
    return [length, *(e for z in zs for e in (z, z / length)), min(map(abs, zs)) / length]


def trace(r, _):
    (v,), answers, classes = r.models, [], []
    for x, y in r.rows():
        z, wrong, v = r.visit(v, x, y)
        answers += [z, ("yes" if wrong else "no") if r.errs_at_0 else r.out(z), *v]
        classes += [y] * wrong
    assert 3 <= len(classes) <= 5 and len(set(classes)) == 2
    return answers


def counts(r, key, label=""):
    v, times = [0] * (2 + r.bias), [0] * 4
    for _, (k, (x, y)) in itertools.product(range(9), enumerate(r.listed())):
        _, wrong, v = r.visit(v, x, y)
        times[k] += wrong
    assert times == [int(n) for n in r.tables[0][2][1:]]
    z = r.z(v, numbers(label))
    return [*v, z, r.out(z)]


def effects(r, _):
    data, answers = dict(zip("ABC", r.listed(), strict=True)), []
    for _, order, start, rate, _ in r.tables[1]:
        v = numbers(start)
        for name in order.split(", "):
            v = r.visit(v, *data[name], numbers(rate)[0])[2]
        answers += v
    return answers


def bound(r, _):
    (v,), rows = r.models, r.rows()
    length = Fraction(math.isqrt(int(sum(a * a for a in v))))
    products = [r.z(v, x) * (1 if y == 1 else -1) for x, y in rows]
    squares = [sum(a * a for a in r.fold(x)) for x, _ in rows]
    assert length**2 == sum(a * a for a in v) and min(products) > 0
    gamma, table = min(products) / length, itertools.chain(*zip(products, squares, strict=True))
    return [*table, length, gamma, max(squares), max(squares) / gamma**2]


def proof(r, key):
    says, reasons = (dict(table) for table in r.tables[:2])
    pairs = [(says[a], reasons[str(b)]) for a, b in zip(key[::2], key[1::2], strict=True)]
    wanted = [
        ("+ s x·w*", "Put in"),
        ("+ γ", "Every point"),
        ("≥ kγ", "Add up"),
        ("+ 2s w·x", "Put in"),
        ("+ R²", "at a mistake"),
        ("≤ kR²", "Add up"),
        ("R√k", "Cauchy"),
        ("R²/γ²", "Divide"),
    ]
    assert all(a in line and b in why for (a, b), (line, why) in zip(wanted, pairs, strict=True))
    return key


def flaw(r, key):
    gamma, R = (numbers(re.search(rf"{name} = \S+", r.text)[0])[0] for name in "γR")
    says = [text for _, text in r.tables[0]]
    gain, growth, end = (numbers(says[k])[-1] for k in (1, 4, 7))
    times, over = re.search(r"≥ (\d*)k/?(\d*)", says[2]).groups()
    total = Fraction(int(times or 1), int(over or 1))
    follows = [
        True,
        "≥" in says[1] and gain <= gamma,
        total <= gain,
        "2s w·x" in says[3],
        growth >= R**2,
        numbers(says[5])[-1] >= growth,
        "=" not in says[6],
        end >= growth / total**2,
    ]
    assert follows.count(False) == 1
    return [follows.index(False) + 1, key[1], R**2 / gamma**2]


def witness(r, key):
    easy, hard = (r.listed(k) for k in ((0, 1) if key[0] == "P" else (1, 0)))
    assert all(r.out(r.z(key[1:4], x)) == y for x, y in easy)

    def between(a, b):
        u, v = ([p - q for p, q in zip(end, key[4:], strict=True)] for end in (a, b))
        return u[0] * v[1] == u[1] * v[0] and u[0] * v[0] + u[1] * v[1] <= 0

    for label in (r.low, 1):
        own = [x for x, y in hard if y == label]
        assert any(itertools.starmap(between, itertools.combinations(own, 2)))
    return key


def network(r, _):
    answers = []
    for row in r.tables[0]:
        h = [r.out(r.z(v, numbers(row[0]))) for v in r.models[:2]]
        answers += [*h, z := r.z(r.models[2], h), r.out(z)]
    a, b, c, d = answers[3::4]
    return [*answers, "no" if a == d != b == c else "yes"]


def pocket(r, _):
    models = [(numbers(row[1]), int(row[2])) for row in r.tables[1]]
    scores = [sum(r.out(r.z(v, x)) == y for x, y in r.listed()) for v, _ in models]
    assert sum(n for _, n in models) == 10
    mean = [sum(n * v[k] for v, n in models) / 10 for k in range(2 + r.bias)]
    return [*scores, scores.index(max(scores)) + 1, *mean]
