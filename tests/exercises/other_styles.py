"""Correct answers in assorted styles, written from the lessons' text and not from the solutions.

Each is the whole source of a notebook cell, run after `np` and the package's names are imported.
"""

ANSWERS: dict[str, list[str]] = {
    "net_input": [
        """
def net_input(x, w, b):
    total = b
    for i in range(len(x)):
        total += w[i] * x[i]
    return total
""",
        """
net_input = lambda x, w, b: np.float32(np.inner(x, w) + b)
""",
        """
def net_input(point, weights, bias):
    return weights.reshape(1, -1) @ point.reshape(-1, 1) + bias
""",
        """
import math

def net_input(x, w, b):
    x *= w
    return math.fsum([*x, b])
""",
        """
from fractions import Fraction

def net_input(x, w, b):
    return sum(Fraction(p) * Fraction(q) for p, q in zip(x, w)) + Fraction(b)
""",
    ],
    "predict": [
        """
def net_input(x, w, b):
    return sum(p * q for p, q in zip(x, w)) + b

def predict(x, w, b):
    print("z is", net_input(x, w, b))
    if net_input(x, w, b) > 0:
        return 1
    return 0
""",
        """
predict = lambda x, w, b: x @ w > -b
""",
        """
def predict(x, w, b):
    return np.heaviside(x.dot(w) + b, 0)
""",
        """
def predict(x, w, b):
    return np.where(x @ w + b <= 0, 0, 1)
""",
        """
def predict(x, w, b):
    return (np.atleast_2d(x) @ w + b > 0).astype(np.uint8)
""",
    ],
    "at_least": [
        """
def at_least(k, n):
    return [1] * n, 1 - k
""",
        """
def at_least(k, n):
    return [np.full(n, 1 / n, dtype=np.float32), np.float32(-(k - 0.5) / n)]
""",
        """
def at_least(k, n):
    return np.full((n, 1), 2), np.array([1 - 2 * k])
""",
        """
def at_least(k, n):
    for b in np.arange(-n - 1.25, 2):
        if all((on + b > 0) == (on >= k) for on in range(n + 1)):
            return (True,) * n, b
""",
        """
def at_least(k, n):
    return np.ones(n), -k + 1e-9
""",
    ],
    "fold_threshold": [
        """
def fold_threshold(w, theta):
    return tuple(w) + (-theta,)
""",
        """
fold_threshold = lambda w, theta: np.r_[w, -theta][:, None]
""",
        """
def fold_threshold(w, theta):
    return 2 * np.append(w, -theta)
""",
        """
def fold_threshold(w, theta):
    v = np.append(w, -theta)
    return v / (np.linalg.norm(v) or 1)
""",
    ],
    "opposite": [
        """
def opposite(w, b):
    return [-int(weight) for weight in w], 1 - int(b)
""",
        """
NUDGE = 0.001

def opposite(w, b):
    return -w, -b + NUDGE
""",
        """
def opposite(w, b):
    w *= -2
    return w, 1 - 2 * b
""",
    ],
    "boundary_through": [
        """
def boundary_through(p, q, inside):
    (x1, y1), (x2, y2) = p, q
    w = (y2 - y1, x1 - x2)
    b = x2 * y1 - x1 * y2
    if w[0] * inside[0] + w[1] * inside[1] + b < 0:
        return (-w[0], -w[1]), -b
    return w, b
""",
        """
def boundary_through(p, q, inside):
    v = np.linalg.solve(np.c_[np.array([p, q, inside]), np.ones(3)], [0, 0, 1])
    return v[:2], v[2]
""",
        """
def boundary_through(p, q, inside):
    along = (q - p) / np.linalg.norm(q - p)
    w = inside - p - ((inside - p) @ along) * along
    w = (w / np.linalg.norm(w)).astype(np.float32)
    return w, np.float32(-w @ p)
""",
        """
def boundary_through(p, q, inside):
    if p[0] == q[0]:
        w, b = np.array([1, 0]), -p[0]
    else:
        slope = (q[1] - p[1]) / (q[0] - p[0])
        w, b = np.array([-slope, 1]), slope * p[0] - p[1]
    side = 1 if Perceptron(w, b).predict(inside) else -1
    return side * w, side * b
""",
    ],
    "signed_distance": [
        """
from math import sqrt

def signed_distance(x, w, b):
    return (sum(p * q for p, q in zip(x, w)) + b) / sqrt(sum(q**2 for q in w))
""",
        """
def signed_distance(x, w, b):
    length = np.linalg.norm(w)
    w /= length
    return np.float32(w @ x + b / length)
""",
    ],
    "nearest_on_boundary": [
        """
def signed_distance(x, w, b):
    return (w @ x + b) / np.linalg.norm(w)

def nearest_on_boundary(x, w, b):
    d = signed_distance(x, w, b)
    return tuple(p - d * q / np.linalg.norm(w) for p, q in zip(x, w))
""",
        """
def nearest_on_boundary(x, w, b):
    return x[:, None] - np.linalg.pinv(w[None, :]) * (w @ x + b)
""",
        """
def nearest_on_boundary(x, w, b):
    x -= (w @ x + b) / (w @ w) * w
    return x
""",
        """
def nearest_on_boundary(x, w, b):
    x, w = np.float32(x), np.float32(w)
    return x - (w @ x + np.float32(b)) / (w @ w) * w
""",
    ],
    "geometric_margin": [
        """
def geometric_margin(X, y, w, b):
    least = float("inf")
    for x, label in zip(X, y):
        z = np.dot(w, x) + b
        distance = abs(z) / np.sqrt(np.dot(w, w))
        least = min(least, distance if (z > 0) == label else -distance)
    return least
""",
        """
def geometric_margin(X, y, w, b):
    d = (X @ w + b) / np.linalg.norm(w)
    d[y == 0] *= -1
    return np.sort(d)[:1]
""",
        """
def geometric_margin(X, y, w, b):
    return min([-1, 1][k] * (x @ w + b) for x, k in zip(X, y)) / np.linalg.norm(w)
""",
    ],
    "update": [
        """
def predict(x, w, b):
    return int(np.dot(w, x) + b > 0)

def update(x, y, w, b, rate):
    error = y - predict(x, w, b)
    return [weight + rate * error * value for weight, value in zip(w, x)], b + rate * error
""",
        """
def update(x, y, w, b, rate):
    v, folded = np.append(w, b), np.append(x, 1)
    v += rate * (y - (v @ folded > 0)) * folded
    return v[:-1].astype(np.float32), v[-1:]
""",
        """
def update(x, y, w, b, rate):
    fired = w @ x + b > 0
    if y and not fired:
        return w + rate * x, b + rate
    if fired and not y:
        return w - rate * x, b - rate
    return w, b
""",
    ],
    "train_loop": [
        """
def train_loop(X, y, rate, max_epochs):
    w, b = [0] * len(X[0]), 0
    for epoch in range(max_epochs):
        mistakes = 0
        for i in range(len(X)):
            error = y[i] - (1 if sum(p * q for p, q in zip(w, X[i])) + b > 0 else 0)
            if error:
                w = [p + rate * error * q for p, q in zip(w, X[i])]
                b += rate * error
                mistakes += 1
        if not mistakes:
            return [w, b, 1]
    return [w, b, 0]
""",
        """
def update(x, y, w, b, rate):
    error = y - int(w @ x + b > 0)
    return w + rate * error * x, b + rate * error

def train_loop(X, y, rate, max_epochs):
    w, b, epoch, clean = np.zeros(X.shape[1]), 0.0, 0, False
    while epoch < max_epochs and not clean:
        biases = [b]
        for x, label in zip(X, y):
            w, b = update(x, label, w, b, rate)
            biases.append(b)
        clean, epoch = np.ptp(biases) == 0, epoch + 1
    return w, b, clean
""",
        """
def train_loop(X, y, rate, max_epochs):
    folded = np.c_[X, np.ones(len(X))]
    v, errors = np.zeros(folded.shape[1]), [1]
    for _ in range(max_epochs):
        errors = []
        for x, label in zip(folded, y):
            errors.append(label - int(v @ x > 0))
            v += errors[-1] * x
    return rate * v[:-1, None], rate * v[-1], not any(errors)
""",
    ],
    "signed_update": [
        """
def signed_update(x, y, w, b):
    s = {0: -1, 1: 1}[y]
    if s * (np.dot(w, x) + b) > 0:
        return list(w), b
    return [p + s * q for p, q in zip(w, x)], b + s
""",
        """
def signed_update(x, y, w, b):
    s = 2 * y - 1
    step = s * (s * (w @ x + b) <= 0)
    return w + step * x, b + step
""",
        """
def signed_update(x, y, w, b):
    s = 2 * y - 1
    if s * (np.dot(w, x) + b) <= 0:
        w += s * x
        b += s
    return w, b
""",
    ],
    "forcing_data": [
        """
def forcing_data(k):
    for seed in range(2000):
        rng = np.random.default_rng(seed)
        X = rng.integers(-3, 4, (6, 2))
        y = X @ rng.integers(-3, 4, 2) + 0.5 > 0
        if train(X, y, max_epochs=15).n_updates == k:
            return X, y
""",
        """
def forcing_data(k):
    X = [[10 if i == j else 0 for j in range(k)] for i in range(k)]
    return X, [(i + 1) % 2 for i in range(k)]
""",
        """
def forcing_data(k):
    return (k * np.eye(k, dtype=np.float32), (np.arange(k) % 2 == 0)[:, None])
""",
        """
def forcing_data(k):
    X = 10 * np.eye(k)
    for i in range(1, k):
        X[i, i - 1], X[i, i] = -(3.0 ** (i - 1)), 3.0 ** (i + 1)
    return X, np.ones(k)
""",
        """
def forcing_data(k):
    X = np.repeat(1000 * np.eye(k, 50), 5, axis=0)
    return X, np.repeat(1 - np.arange(k) % 2, 5)
""",
    ],
    "margin_and_radius": [
        """
import math

def margin_and_radius(X, y, w, b):
    gaps = [abs(sum(p * q for p, q in zip(x, w)) + b) for x in X]
    return [min(gaps) / math.hypot(*w, b), max(math.hypot(*x, 1) for x in X)]
""",
        """
def margin_and_radius(X, y, w, b):
    signed = np.c_[X, np.ones(len(X))] * np.where(y, 1, -1)[:, None]
    v = np.r_[w, b]
    gamma = (signed @ v).min() / np.linalg.norm(v)
    return np.float32([gamma, np.linalg.norm(signed, axis=1).max()])
""",
    ],
    "mistake_bound": [
        """
def margin_and_radius(X, y, w, b):
    gamma = min((2 * k - 1) * (w @ x + b) for x, k in zip(X, y)) / (w @ w + b * b) ** 0.5
    return gamma, max(x @ x + 1 for x in X) ** 0.5

def mistake_bound(X, y, w, b):
    gamma, R = margin_and_radius(X, y, w, b)
    return pow(R / gamma, 2)
""",
        """
def mistake_bound(X, y, w, b):
    X, w, b = np.float32(X), np.float32(w), np.float32(b)
    return ((X**2).sum(axis=1).max() + 1) * (w @ w + b**2) / ((X @ w + b) ** 2).min()
""",
    ],
    "normalise": [
        """
def normalise(X):
    rows = [list(x) + [1] for x in X]
    R = max(sum(value**2 for value in row) for row in rows) ** 0.5
    return [tuple(value / R for value in row) for row in rows]
""",
        """
def normalise(X):
    folded = np.pad(X, ((0, 0), (0, 1)), constant_values=1).astype(np.float32)
    return folded / np.linalg.norm(folded, axis=1).max()
""",
        """
def normalise(X):
    rows = [np.append(x, 1) for x in X]
    return [row / max(map(np.linalg.norm, rows)) for row in rows]
""",
    ],
    "tight_data": [
        """
def tight_data(m, R):
    X = [[R * (i == j) for j in range(m)] for i in range(m)]
    return X, [i % 2 for i in range(m)]
""",
        """
def tight_data(m, R):
    return -R * np.eye(m, m + 3, dtype=np.float32)[::-1], np.zeros(m, dtype=bool)
""",
        """
def tight_data(m, R):
    return R * np.vstack([np.eye(m), -np.eye(m)]), [1] * m + [0] * m
""",
        """
def tight_data(m, R):
    H = np.ones((1, 1))
    while len(H) < m:
        H = np.kron(H, [[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]])
    return R * H[:m] / np.sqrt(len(H)), np.ones(m)
""",
    ],
    "hull_witness": [
        """
def hull_witness(X, y):
    (a, b), (c, d) = X[y == 0], X[y == 1]
    t, _ = np.linalg.solve(np.column_stack([b - a, c - d]), c - a)
    return (a + t * (b - a)).astype(np.float32)
""",
        """
def hull_witness(X, y):
    def line(label):
        return np.cross(*[[*x, 1] for x, k in zip(X, y) if k == label])
    u, v, scale = np.cross(line(0), line(1))
    return u / scale, v / scale
""",
        """
def hull_witness(X, y):
    (a, b), (c, d) = X[y == 0], X[y == 1]
    def side(p):
        return (d - c)[0] * (p - c)[1] > (d - c)[1] * (p - c)[0]
    for _ in range(30):
        middle = (a + b) / 2
        a, b = (middle, b) if side(middle) == side(a) else (a, middle)
    return middle.reshape(2, 1)
""",
    ],
    "cycle_length": [
        """
def cycle_length(states):
    seen = {}
    for epoch, row in enumerate(map(tuple, states)):
        if row in seen:
            return epoch - seen[row]
        seen[row] = epoch
    return 0
""",
        """
def cycle_length(states):
    pairs = np.argwhere(np.tril((states[:, None] == states).all(axis=2), -1))
    return pairs[0, 0] - pairs[0, 1] if len(pairs) else np.int64(0)
""",
        """
def cycle_length(states):
    for later in range(len(states)):
        for earlier in range(later):
            if np.allclose(states[later], states[earlier]):
                return float(later - earlier)
    return 0.0
""",
        """
def cycle_length(states):
    keys = [row.tobytes() for row in states]
    return next((e - keys.index(key) for e, key in enumerate(keys) if key in keys[:e]), 0)
""",
    ],
    "xor_feature": [
        "def xor_feature(X): return X[:, 0] & X[:, 1]",
        """
def xor_feature(X):
    return [a != b for a, b in X]
""",
        """
xor_feature = lambda X: X.sum(axis=1, keepdims=True) ** 2
""",
        """
def xor_feature(X):
    return np.exp(-np.linalg.norm(X - [0, 1], axis=1) ** 2).astype(np.float32)
""",
        """
def xor_feature(X):
    return tuple(1000 + max(row) / 1000 for row in X)
""",
    ],
    "xor_network": [
        """
def xor_network(off, on):
    half = (on - off) / 2
    return [[1, -1], [-1, 1]], (-half, -half), [1, 1], 0
""",
        """
def xor_network(off, on):
    W = np.array([[1, 1], [-1, -1]]) / (on - off)
    c = np.array([-0.5, 1.5]) - off * W.sum(axis=1)
    return W.astype(np.float32), c[:, None], np.ones((1, 2)), np.array([-1.5])
""",
        """
def xor_network(off, on):
    middle = (off + on) / 2
    W = [[1, 0], [0, 1], [1, 1]]
    return [W, [-middle, -middle, -middle - on], [1, 1, -2], -0.5]
""",
        """
def xor_network(off, on):
    return np.ones((2, 2)), [-2 * off, -(off + on)], [1, -1], 0
""",
    ],
    "parity_network": [
        """
def at_least(k, n):
    return [1] * n, 0.5 - k

def parity_network(n):
    W, c = zip(*[at_least(k, n) for k in range(1, n + 1)])
    return W, c, [(-1) ** k for k in range(n)], -0.5
""",
        """
import itertools

def parity_network(n):
    rows = np.array(list(itertools.product([0, 1], repeat=n)))
    return 2 * rows - 1, 0.5 - rows.sum(axis=1), rows.sum(axis=1) % 2 == 1, 0
""",
        """
def parity_network(n):
    odd = np.arange(1, n + 1, 2)
    W = np.vstack([np.ones((len(odd), n)), -np.ones((len(odd), n))])
    return W, np.r_[0.5 - odd, 0.5 + odd], np.ones(len(W)), -len(odd) - 0.5
""",
    ],
    "standardise": [
        """
from statistics import fmean, pstdev

def standardise(X_train, X_new):
    figures = [(fmean(column), pstdev(column) or 1) for column in X_train.T.tolist()]
    return [[(value - m) / s for value, (m, s) in zip(row, figures)] for row in X_new]
""",
        """
def standardise(X_train, X_new):
    spread = X_train.std(0)
    return np.float32((X_new - X_train.mean(0)) / (spread + (spread == 0)))
""",
        """
def standardise(X_train, X_new):
    result = X_new.copy()
    for j in range(result.shape[1]):
        result[:, j] -= np.mean(X_train[:, j])
        if np.std(X_train[:, j]) > 1e-12:
            result[:, j] /= np.std(X_train[:, j])
    return result
""",
    ],
    "accuracy": [
        """
def predict(x, w, b):
    return 1 if np.dot(w, x) + b > 0 else 0

def accuracy(X, y, w, b):
    return len([1 for x, label in zip(X, y) if predict(x, w, b) == label]) / len(y)
""",
        """
accuracy = lambda X, y, w, b: 1 - np.mean((X @ w + b > 0) ^ (y == 1), dtype=np.float32)
""",
    ],
    "pocket": [
        """
def accuracy(X, y, w, b):
    return np.mean((X @ w + b > 0) == y)

def pocket(path, X, y):
    return max(path.tolist(), key=lambda row: accuracy(X, y, row[:-1], row[-1]))
""",
        """
def pocket(path, X, y):
    errors = ((np.c_[X, np.ones(len(X))] @ path.T > 0) != y[:, None]).sum(axis=0)
    return path[[errors.argmin()]]
""",
        """
def pocket(path, X, y):
    best, most = None, -1
    for *w, b in path:
        right = sum(int(np.dot(w, x) + b > 0) == label for x, label in zip(X, y))
        if right > most:
            best, most = (*w, b), right
    return best
""",
    ],
    "averaged": [
        """
def averaged(path, lifetimes):
    visits = []
    for row, lifetime in zip(path, lifetimes):
        for _ in range(lifetime):
            visits.append(row)
    return [sum(column) / len(visits) for column in zip(*visits)]
""",
        """
averaged = lambda path, lifetimes: np.repeat(path, lifetimes, axis=0).mean(0, dtype=np.float32)
""",
        """
def averaged(path, lifetimes):
    return path.T @ (lifetimes / lifetimes.sum()).reshape(-1, 1)
""",
    ],
    "loss_gradient": [
        """
def loss_gradient(X, y, w, b, margin):
    loss, dw, db = 0, np.zeros(len(w)), 0
    for x, label in zip(X, y):
        s = 1 if label else -1
        if s * (w @ x + b) <= margin:
            loss, dw, db = loss + margin - s * (w @ x + b), dw - s * x, db - s
    return loss, dw, db
""",
        """
def loss_gradient(X, y, w, b, margin):
    P = np.column_stack([X, np.ones(len(X))]) * np.where(y, 1, -1)[:, None]
    P = P[P @ [*w, b] <= margin]
    *dw, db = -P.sum(axis=0)
    return len(P) * margin + np.dot([*dw, db], [*w, b]), dw, db
""",
    ],
    "kernel_counts": [
        """
def kernel_counts(K, y, epochs):
    alpha, b, n = [0] * len(y), 0, len(y)
    for j in list(range(n)) * epochs:
        z = sum(alpha[i] * (2 * y[i] - 1) * K[i][j] for i in range(n)) + b
        if int(z > 0) != y[j]:
            alpha[j] += 1
            b += 2 * y[j] - 1
    return alpha
""",
        """
def kernel_counts(K, y, epochs):
    votes = np.zeros(len(y), dtype=int)
    for _ in range(epochs):
        for j, row in enumerate(K):
            votes[j] += y[j] - (row @ votes + votes.sum() > 0)
    return abs(votes)
""",
    ],
    "many_class_update": [
        """
def many_class_update(x, y, W, b):
    W, b, guess = W.copy(), b.copy(), (W @ x + b).argmax()
    if guess != y:
        W[y] += x
        W[guess] -= x
        b[y], b[guess] = b[y] + 1, b[guess] - 1
    return W, b
""",
        """
def many_class_update(x, y, W, b):
    z = [np.dot(w, x) + bias for w, bias in zip(W, b)]
    signs = [(c == y) - (c == z.index(max(z))) for c in range(len(b))]
    return [w + s * x for w, s in zip(W, signs)], list(b + signs)
""",
    ],
    "honest_experiment": [
        """
def honest_experiment(training, validation, test, widths):
    best = None
    for width in widths:
        model = beyond.KernelPerceptron(training[0], training[1], width)
        if best is None or model.accuracy(*validation) > best[2]:
            best = [width, *(model.accuracy(*s) for s in (training, validation, test))]
    return best
""",
        """
def honest_experiment(training, validation, test, widths):
    def score(width, data):
        return np.mean(beyond.KernelPerceptron(*training, width).predict(data[0]) == data[1])

    width = max(widths, key=lambda width: score(width, validation))
    return width, score(width, training), score(width, validation), score(width, test)
""",
    ],
}
