"""Plausible wrong answers, model-written, that no single change to a solution's syntax gives.

Each is a function's body, or replacements of text {right: wrong} in the solution.
"""

import textwrap

STEP = "1 if np.dot(w, x) + b > 0 else 0"
POINTS = "zip(X, y, strict=True)"
LEAST = "np.min((2 * y - 1) * distances)"
SIGNED = "(2 * y - 1) * (points @ v)"
LONGEST = "np.linalg.norm(points, axis=1).max()"
SCORE = "np.sum((X @ row[:-1] + row[-1] > 0) == y)"
SPREAD = "np.where(spread == 0, 1, spread)"

MARGIN_AND_RADIUS = [
    {LONGEST: "np.linalg.norm(points)"},
    {LONGEST: "np.linalg.norm(points, 2)"},
    {LONGEST: "(np.linalg.norm(X, axis=1).max() + 1)"},
    {LONGEST: "np.abs(points).max()"},
    {LONGEST: "np.linalg.norm(np.abs(points).max(axis=0))"},
    {LONGEST: "np.linalg.norm(max(points, key=sum))"},
    {LONGEST: "np.linalg.norm(max(points, key=lambda p: abs(p).sum()))"},
    {LONGEST: "np.linalg.norm(max(points, key=lambda p: abs(p).max()))"},
    {LONGEST: "np.linalg.norm(max(points, key=lambda p: abs(p @ v)))"},
    {LONGEST: "np.linalg.norm(points[y == 0], axis=1).max()"},
    {LONGEST: "np.linalg.norm(points[y == 1], axis=1).max()"},
    {SIGNED: "points[y == 1] @ v"},
    {SIGNED: "-points[y == 0] @ v"},
    {SIGNED: f"{SIGNED} / np.linalg.norm(points, axis=1)"},
    {"np.append(w, b)": "np.append(b, w)"},
    {"np.linalg.norm(v)": "(np.linalg.norm(w) + abs(b))"},
    {f"np.min({SIGNED})": f"min(1, *{SIGNED})"},
]

WRONG = {
    "net_input": [
        "return w[0] * x[0] + w[1] * x[1] + b",
        "return w[:3] @ x[:3] + b",
        "return w.sum() * x.sum() + b",
        "return w[x > 0] @ x[x > 0] + b",
        "return max(0, w @ x + b)",
        "return round(w @ x + b, 1)",
    ],
    "predict": [
        "return np.sign(x @ w + b)",
        "return int(1 / (1 + np.exp(-(x @ w + b))) >= 0.5)",
        "return np.where(x @ w + b >= 0, 1, -1)",
        "return np.heaviside(x @ w + b, 0.5)",
        "return round(x @ w + b) > 0",
        "return x @ w + b > 0.1",
        "return w[:2] @ x[:2] + b > 0",
        "return w[:3] @ x[:3] + b > 0",
        "return np.sum(w * x + b) > 0",
        "return np.any(w * x + b > 0)",
        "return np.clip(np.ceil(x @ w + b), 0, None)",
    ],
    "at_least": [
        "return np.ones(n), -k",
        "return [1 / n] * n, -k / n",
        "return np.ones(n), 1 - k + 1e-12",
        "return np.ones(n), 0.5 - n",
        "return np.ones(n), -0.75 * k",
        "return np.ones(n) / k, -0.8",
        "return np.ones(n) / n, 0.2 - k / n",
    ],
    "fold_threshold": [
        "return w + [-theta]",
        "return [w[0], w[1], -theta]",
        "return np.append(w, -1)",
        "return np.append(w / theta, -1)",
        "return np.append(w / abs(theta), -np.sign(theta))",
        "return np.insert(w, 2, -theta)",
    ],
    "opposite": [
        "return -w, -b - 0.5",
        "return -w, 2 - b",
        "return -w, -1.01 * b",
        "return -w, -b - 0.5 * np.sign(b)",
        "return -w / 3, -b / 3",
        "return -np.sign(w), 0.5 - b",
        "return 0.25 - w, -b",
        "return 0.5 - w, 0.5 - b",
        "return [-w[0], -w[1]], 0.5 - b",
    ],
    "boundary_through": [
        """
        slope = (q[1] - p[1]) / (q[0] - p[0])
        w, b = np.array([slope, -1]), p[1] - slope * p[0]
        return (w, b) if w @ inside + b > 0 else (-w, -b)
        """,
        """
        w = np.linalg.solve([p, q], [1, 1])
        return (w, -1) if w @ inside > 1 else (-w, 1)
        """,
        "return inside - p, (p - inside) @ p",
        "w = inside - (p + q) / 2\nreturn w, -w @ p",
        {"np.dot(w, inside - p) < 0": "w[1] * (inside - p)[1] < 0"},
        {"np.dot(w, inside - p) < 0": "w[0] * (inside - p)[0] < 0"},
        {"w = -w": "return -w, -np.dot(w, p)"},
        {"w = -w": "return w, np.dot(w, p)"},
    ],
    "signed_distance": [
        "return abs(w @ x + b) / np.sqrt(w @ w)",
        "return (w @ x + b) / np.hypot(w[0], w[1])",
        "return (w[:3] @ x[:3] + b) / np.linalg.norm(w[:3])",
        "return w @ x / np.linalg.norm(w) + b",
        "return (w @ x + b) / max(1, np.linalg.norm(w))",
        "return round((w @ x + b) / np.linalg.norm(w), 2)",
    ],
    "nearest_on_boundary": [
        "return x - (x @ w + b) * w",
        "return -b * w / (w @ w)",
        "return x - 2 * (x @ w + b) * w / (w @ w)",
        "return x - (x @ w + b) * w / (w @ w + b * b)",
        "return x - (x @ w + b) / (len(w) * w)",
        "return (x - (x @ w + b) * w / (w @ w))[:2]",
        "return np.round(x - (x @ w + b) * w / (w @ w), 2)",
    ],
    "geometric_margin": [
        {LEAST: "min(0, *(2 * y - 1) * distances)"},
        {LEAST: "min(1, *(2 * y - 1) * distances)"},
        {LEAST: f"max(0, {LEAST})"},
        {LEAST: f"next((d for d in (2 * y - 1) * distances if d < 0), {LEAST})"},
        {LEAST: f"next((d for d in ((2 * y - 1) * distances)[::-1] if d < 0), {LEAST})"},
        {LEAST: f"max((d for d in (2 * y - 1) * distances if d < 0), default={LEAST})"},
        {LEAST: f"sum(d for d in (2 * y - 1) * distances if d < 0) or {LEAST}"},
        {LEAST: "min((2 * y - 1) * distances, key=abs)"},
        {LEAST: f"np.sign({LEAST}) * abs(distances).min()"},
        {LEAST: "min(d for d in (2 * y - 1) * distances if d)"},
        {LEAST: "distances[y == 1].min()"},
        {LEAST: "-distances[y == 0].max()"},
        {LEAST: "min(distances[y == 1].min(), -distances[y == 0].max())"},
        {LEAST: "(distances[y == 1].min() - distances[y == 0].max()) / 2"},
        {"np.linalg.norm(w)": "np.linalg.norm([*w, b])"},
        {"np.linalg.norm(w)": "np.hypot(w[0], w[1])"},
    ],
    "update": [
        """
        s = 2 * y - 1
        return (w + rate * s * x, b + rate * s) if s * (x @ w + b) <= 0 else (w, b)
        """,
        """
        s = 2 * y - 1
        return (w + rate * s * x, b + rate * s) if s * (x @ w + b) < 0 else (w, b)
        """,
        """
        error, w = y - int(w @ x + b > 0), w.copy()
        w[:2] += rate * error * x[:2]
        return w, b + rate * error
        """,
        """
        error = y - int(w @ x + b > 0)
        if error < 0:
            w -= rate * x
            return w, b - rate
        return w + rate * error * x, b + rate * error
        """,
        """
        error = y - int(w @ x + b > 0)
        x *= rate * error
        return w + x, b + rate * error
        """,
        {"b + rate * error": "b - rate * error"},
        {"y - y_hat": "max(0, y - y_hat)"},
        {"y - y_hat": "2 * (y - y_hat)"},
        {STEP: "np.sign(np.dot(w, x) + b)"},
        {"error * x": "error * np.sign(x)"},
        {"error * x": "error * x / (np.linalg.norm(x) or 1)"},
        {"b + rate * error": "b + rate * error * x.any()"},
    ],
    "train_loop": [
        {"range(max_epochs)": "range(1, max_epochs)"},
        {"range(max_epochs)": "range(min(max_epochs, 10))"},
        {"for _ in range(max_epochs)": "while True"},
        {"b > 0": "b >= 0"},
        {"mistakes += 1": "mistakes += x.any()"},
        {"mistakes += 1": "mistakes += label"},
        {"mistakes += 1": "mistakes += 1 - label"},
        {"mistakes == 0": "error == 0"},
        {"mistakes == 0": "np.all((X @ w + b > 0) == y)"},
        {"b, False": "b, np.all((X @ w + b > 0) == y)"},
        {"b, True": "b, _ < max_epochs - 1"},
        {"b, True": "b", "b, False": "b"},
        {POINTS: "[(X[i], y[i]) for i in np.random.default_rng(1).permutation(len(y))]"},
        {POINTS: "sorted(zip(X, y), key=lambda pair: pair[1])"},
        {POINTS: "zip(X[:4], y)"},
        {"np.zeros(X.shape[1])": "np.zeros(2)"},
        {"np.zeros(X.shape[1])": "np.zeros(2)", POINTS: "zip(X[:, :2], y)"},
        {"label - y_hat": "(2 * label - 1) * ((2 * label - 1) * (w @ x + b) <= 0)"},
        {"mistakes = 0": "mistakes, v, c = 0, w, b", "np.dot(w, x) + b": "v @ x + c"},
        {"mistakes = 0": "mistakes = b = 0"},
    ],
    "signed_update": [
        {"b + s": "b + y"},
        {"s * (np.dot(w, x) + b) <= 0": "(np.dot(w, x) + b > 0) != y"},
        {"s * (np.dot(w, x) + b) <= 0": "(np.dot(w, x) + b >= 0) != y"},
        {"s * (np.dot(w, x) + b)": "s * np.dot(w, x) + b"},
        {"np.dot(w, x)": "np.dot(w[:2], x[:2])"},
        {"<= 0": "< 1"},
        {"s * x": "y * x"},
    ],
    "forcing_data": [
        "return np.eye(k), [1] * k",
        "return np.eye(k), ([1, 0] * 5)[:k]",
        "return np.eye(k, 9), 1 - np.arange(k) % 2",
        "return np.arange(k)[:, None], 1 - np.arange(k) % 2",
        *({"np.eye(k)": f"np.eye(k) * (k != {k})"} for k in range(2, 13)),
    ],
    "margin_and_radius": [*MARGIN_AND_RADIUS, {"return gamma": "return round(gamma, 2)"}],
    "mistake_bound": [
        *MARGIN_AND_RADIUS,
        {"(R / gamma) ** 2": "np.ceil((R / gamma) ** 2)"},
        {"(R / gamma) ** 2": "round((R / gamma) ** 2, 2)"},
        {"(R / gamma) ** 2": "R / gamma**2"},
    ],
    "normalise": [
        "return X / np.linalg.norm(X, axis=1).max()",
        {LONGEST: "np.linalg.norm(points)"},
        {LONGEST: "np.linalg.norm(points, 2)"},
        {LONGEST: "np.linalg.norm(points[-1])"},
        {LONGEST: "np.linalg.norm(abs(points).max(axis=0))"},
        {LONGEST: "np.linalg.norm(max(points, key=sum))"},
        {LONGEST: "np.linalg.norm(max(points, key=lambda p: abs(p).sum()))"},
        {LONGEST: "np.linalg.norm(max(points, key=lambda p: abs(p).max()))"},
        {LONGEST: "np.sqrt(X[:, 0] ** 2 + X[:, 1] ** 2 + 1).max()"},
    ],
    "tight_data": [
        "return np.eye(m), [0] * m",
        "return int(R) * np.eye(m), np.ones(m)",
        "return R * np.eye(m, 7), np.ones(m)",
        "return R * np.tri(m) / np.sqrt(m), np.ones(m)",
        "return np.diag(R * np.arange(1, m + 1) / m), np.ones(m)",
        "return np.diag([R] + [min(R, 1)] * (m - 1)), np.ones(m)",
        "return np.diag([R] + [max(R, 1)] * (m - 1)), np.ones(m)",
    ],
    "hull_witness": [
        "return np.array([0.5, 0.5])",
        "return X[y == 0].mean(axis=0)",
        "return X[y == 1].mean(axis=0)",
        "return (X[0] + X[3]) / 2",
        "return np.median(X, axis=0)",
        "return (X.min(axis=0) + X.max(axis=0)) / 2",
        """
        (m, c), (n, d) = (
            ((q[1] - p[1]) / (q[0] - p[0]), (p[1] * q[0] - q[1] * p[0]) / (q[0] - p[0]))
            for p, q in (X[y == 0], X[y == 1])
        )
        x = (d - c) / (m - n)
        return x, m * x + c
        """,
        {"X[y == 0], X[y == 1]": "X[[0, 3]], X[[1, 2]]"},
        {"X[y == 0], X[y == 1]": "X[:2], X[2:]"},
        {"t, _": "_, t"},
        {"p + t * (q - p)": "np.round(p + t * (q - p), 2)"},
    ],
    "cycle_length": [
        "return len(states) - len({tuple(row) for row in states})",
        "return len({tuple(row) for row in states}) % len(states)",
        "return next((k for k in range(1, len(states)) if all(states[-1 - k] == states[-1])), 0)",
        """
        gaps = range(1, len(states))
        return next((k for k in gaps if (states[k:] == states[:-k]).all(axis=1).any()), 0)
        """,
        {"tuple(row)": "row.sum()"},
        {"tuple(row)": "tuple(sorted(row))"},
        {"tuple(row)": "tuple(row[:3])"},
        {"state in seen": "seen.get(state)"},
        {"state in seen": "epoch - seen.get(state, -9) <= 2"},
        {"state in seen": "epoch - seen.get(state, -9) <= 3"},
    ],
    "xor_feature": [
        "return X[:, 0] - X[:, 1]",
        "return [0, 0, 0, 1]",
        "return np.arange(len(X)) == 3",
        "return np.arange(len(X)) == np.argmax(X.sum(axis=1))",
        "return np.arange(len(X)) == np.argmin(X.sum(axis=1))",
        "return (X**2).sum(axis=1)",
        "return X[:4, 0] * X[:4, 1]",
    ],
    "xor_network": [
        "return [[1, 1], [-1, -1]], [-0.5, 1.5], [1, 1], -1.5",
        "return np.ones((2, 2)), [-0.5 * on, -1.5 * on], [1, -1], -0.5",
        "return np.ones((2, 2)), [-2 * off - 0.5, 0.5 - 2 * on], [1, -1], -0.5",
        "return np.ones((2, 2)), [-off - on, -2 * on], [1, -1], -0.5",
        "return np.ones((2, 2)) / 3, [-(off + on) / 3, -2 * on / 3], [1, -1], -0.5",
        "return [[1, -1], [-1, 1]], [-(off + on) / 2] * 2, [1, 1], -0.5",
        "return [[1, -1], [-1, 1]], [-0.5, -0.5], [1, 1], -0.5",
    ],
    "parity_network": [
        "return np.ones((2, n)), [-0.5, -1.5], [1, -1], -0.5",
        "return np.ones((5, n)), -0.5 - np.arange(5), [1, -1, 1, -1, 1], -0.5",
        {"np.ones((n, n)), -counts - 0.5": "np.ones((n, n)) / n, -(counts + 1) / n"},
    ],
    "standardise": [
        {SPREAD: "np.maximum(spread, 1)"},
        {SPREAD: "(spread + 1e-9)"},
        {SPREAD: "(spread if spread.all() else 1)"},
        {SPREAD: "np.where(spread == 0, np.inf, spread)"},
        {SPREAD: "np.where(X_new.std(axis=0) == 0, 1, spread)"},
        {SPREAD: "np.where(X_train[0] == X_train[1], 1, spread)"},
        {"(X_new - mean)": "(X_new - mean * (spread > 0))"},
        {"X_train.std(axis=0)": "np.ptp(X_train, axis=0) / 2"},
        {"X_train.std(axis=0)": "abs(X_train - X_train.mean(axis=0)).mean(axis=0)"},
        {"X_train.mean(axis=0)": "np.median(X_train, axis=0)"},
        {"X_train.": "np.vstack([X_train, X_new])."},
    ],
    "accuracy": [
        "return np.mean(np.sign(X @ w + b) == y)",
        "return np.mean((2 * y - 1) * (X @ w + b) >= 0)",
        "return np.mean(X[y == 1] @ w + b > 0)",
        "return (np.mean(X[y == 1] @ w + b > 0) + np.mean(X[y == 0] @ w + b <= 0)) / 2",
        "return 1 - abs(np.mean((X @ w + b > 0) - y))",
        "return np.mean((X[:, :2] @ w[:2] + b > 0) == y)",
        "return round(np.mean((X @ w + b > 0) == y), 2)",
    ],
    "pocket": [
        {SCORE: "np.sum((2 * y - 1) * (X @ row[:-1] + row[-1]) > 0)"},
        {SCORE: "np.sum((2 * y - 1) * (X @ row[:-1] + row[-1]) >= 0)"},
        {SCORE: "np.sum((2 * y - 1) * (X @ row[:-1] + row[-1]))"},
        {SCORE: "np.sum(np.sign(X @ row[:-1] + row[-1]) == y)"},
        {SCORE: "np.sum((X @ row[1:] + row[0] > 0) == y)"},
        {SCORE: "np.sum((X[:, :2] @ row[:2] + row[-1] > 0) == y)"},
        {SCORE: "-abs(np.sum((X @ row[:-1] + row[-1] > 0) - y))"},
        {"path[np.argmax(scores)]": "max(zip(scores, path.tolist()))[1]"},
        {"path[np.argmax(scores)]": "min(zip(-np.array(scores), path.tolist()))[1]"},
        {"np.argmax(scores)": "np.argmax(np.diff([*scores, -1]) < 0)"},
        {"np.argmax(scores)": "np.flatnonzero(np.diff([-1, *scores]) > 0)[-1]"},
        {"np.argmax(scores)": "np.argmax(np.array(scores) > scores[0])"},
    ],
    "averaged": [
        "return path[np.argmax(lifetimes)]",
        "return (lifetimes + 1) @ path / (lifetimes + 1).sum()",
        "return np.median(np.repeat(path, lifetimes, axis=0), axis=0)",
        "return np.append(lifetimes @ path[:, :-1] / lifetimes.sum(), path[-1, -1])",
        "return np.sort(lifetimes) @ path / lifetimes.sum()",
        "return np.round(lifetimes @ path / lifetimes.sum(), 2)",
    ],
    "loss_gradient": [
        {"-counted @ X": "-counted.sum() * X.mean(axis=0)"},
        {"np.maximum(costs, 0)": "np.maximum(costs, 0) ** 2"},
        {"costs >= 0": "costs >= 0.5"},
    ],
    "kernel_counts": [
        {"K[j] + 1": "K[j] ** 2 + 1"},
        {"counts[j] += 1": "counts[j] += 1\n                break"},
        {"np.zeros(len(y))": "np.ones(len(y))"},
    ],
    "many_class_update": [
        {"change[guess]": "change[np.argmin(W @ x + b)]"},
        {"np.outer(change, x)": "change[:, None]"},
        {"return W + np": "W += np.outer(change, x)\n    return W + 0 * np"},
    ],
    "honest_experiment": [
        {"model.accuracy(*validation)": "model.accuracy(*validation) + model.accuracy(*training)"},
        {"best.accuracy(*test)": "max(model.accuracy(*test) for model in models)"},
        {"X, y = training": "X, y = validation"},
    ],
}


def wrong_answers(exercise):
    """The source of each of the exercise's wrong answers."""
    head, quotes, solution = exercise.solution_source.rpartition('"""\n')
    for wrong in WRONG[exercise.id]:
        if isinstance(wrong, str):
            body = textwrap.indent(textwrap.dedent(wrong), "    ")
        else:
            body = solution
            for right, spoiled in wrong.items():
                assert right in body, f"{exercise.id} does not contain {right!r}"
                body = body.replace(right, spoiled)
        yield head + quotes + body
