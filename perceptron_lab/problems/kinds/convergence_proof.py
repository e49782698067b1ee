"""Lesson 4."""

from dataclasses import replace

import numpy as np

from ... import geometry
from ...views.charts import curves_panel
from ...views.scene import Panel
from ..numerals import factor, shown
from ..sheet import Sheet, kind
from ._shared import LETTERS, described, grid, points

# Each line of the proof, the reason for it, and the lines that it rests on.
PROOF = [
    ("w′·w* = w·w* + s x·w*", "update", []),
    ("w′·w* ≥ w·w* + γ", "margin", [0]),
    ("wₖ·w* ≥ kγ", "sum", [1]),
    ("‖w′‖² = ‖w‖² + 2s w·x + ‖x‖²", "update", []),
    ("‖w′‖² ≤ ‖w‖² + R²", "mistake", [3]),
    ("‖wₖ‖² ≤ kR²", "sum", [4]),
    ("kγ ≤ ‖wₖ‖ ≤ R√k", "cauchy", [2, 5]),
    ("k ≤ R²/γ²", "algebra", [6]),
]
REASONS = {
    "update": "Put in w′ = w + s x, and multiply out",
    "margin": "Every point has s x·w* ≥ γ",
    "sum": "Add up k updates, from a start at 0",
    "mistake": "s w·x ≤ 0 at a mistake, and ‖x‖ ≤ R",
    "cauchy": "Cauchy-Schwarz, with ‖w*‖ = 1",
    "algebra": "Divide through, and rearrange",
    "false": "Each update puts its own point right",
}


def _setting(sheet: Sheet) -> str:
    folded = "The bias is folded into w and x. " * sheet.convention.bias
    return (
        f"{folded}s = ±1 is the sign of a point's class, and η = 1. One update turns w "
        "into w′, and "
        "k of them turn 0 into wₖ. w* is a separator of length 1"
    )


def _list_reasons(sheet: Sheet, names: dict[str, str]) -> None:
    sheet.table("Reason", "Says")
    for reason, name in names.items():
        sheet.row(name, REASONS[reason])


def _squeeze(gamma: float, R: float) -> tuple[Panel]:
    k = np.linspace(0, 1.2 * (R / gamma) ** 2, 60)
    lines = {"R√k": R * np.sqrt(k), "kγ": k * gamma}
    panel = curves_panel("They meet at the bound", k, lines, "updates k", "length")
    return (replace(panel, frame=replace(panel.frame, size=(230, 230))),)


@kind(lesson=4, title="γ, R and the bound")
def bound(sheet: Sheet) -> None:
    """Work out the mistake bound that a separator gives."""
    c = sheet.convention
    while True:
        sizes = sheet.choice([(1, 2, 2), (2, 3, 6)] if c.bias else [(3, 4)])
        v = np.array([size * sheet.choice([-1, 1]) for size in sheet.shuffled(sizes)])
        z = c.z(v, X := points(sheet, 4))
        if np.sum(z > 0) == 2 and abs(z).min() in (1, 2) and abs(z).max() < 15:
            break
    y, length = c.output(z), float(np.linalg.norm(v))
    called, folded = ("(w, b)", "(x, 1)") if c.bias else ("w", "x")
    sheet.say(
        f"The perceptron with {described(c, v)} separates these points. Find the bound "
        "that it gives "
        f"on the number of updates from a zero start. s is +1 for class {c.name(1)}, and "
        "−1 for the other." + " Fold in the bias." * c.bias
    )
    sheet.table("Point", "x", "y", "s·z", f"‖{folded}‖²")
    products, squares = [], []
    for name, x, label, own in zip(LETTERS, X, y, z, strict=False):
        sheet.row(name, x, c.name(label))
        sign = 2 * label - 1
        slips = {
            f"For class {c.name(0)}, s changes the sign.": own,
            "The bias has been left out.": sign * (v[:2] @ x),
        }
        why = f"s·z = {factor(sign)}·({c.working(v, x)}) = {shown(abs(own))}."
        products.append(sheet.ask("s·z", abs(own), why, 0.5, slips))
        why = f"{factor(x[0])}² + {factor(x[1])}²{' + 1²' * c.bias} = {x @ x + c.bias}."
        slips = {"The appended 1 counts too.": x @ x}
        squares.append(sheet.ask(f"‖{folded}‖²", x @ x + c.bias, why, 0.5, slips))
    why = f"√({' + '.join(factor(entry) + '²' for entry in v)}) = {shown(length)}."
    slips = {"That is its square.": v @ v, "Here the bias counts in the length.": np.hypot(*v[:2])}
    own_length = sheet.ask(f"‖{called}‖", length, why, slips=slips)
    gamma = min(products) / own_length
    why = f"The least s·z, divided by that length: γ = {shown(min(products))}/{factor(own_length)}."
    slips = {
        "The separator must be scaled to length 1.": min(products),
        "γ must hold for every point, so it comes from the least s·z.": max(products) / own_length,
    }
    gamma = sheet.ask("γ", gamma, why, slips=slips)
    slips = {
        "That is R, and R² is wanted.": abs(max(squares)) ** 0.5,
        "R must cover the longest point.": min(squares),
    }
    square = sheet.ask("R²", max(squares), f"The greatest of {shown(squares)[1:-1]}.", slips=slips)
    slips = {"γ is squared too.": square / gamma, "1/γ² alone needs R ≤ 1.": 1 / gamma**2}
    why = f"R²/γ² = {shown(square)}/({shown(gamma)})² = {shown(square / gamma**2)}."
    allowed = [square / gamma**2, square * (own_length / min(products)) ** 2]  # γ may be rounded

    def fault(most: float) -> str | None:
        if any(abs(most - due) < 0.006 or most == np.floor(due + 1e-9) for due in allowed):
            return None
        return f"That is not {shown(square)} divided by the square of {shown(gamma)}."

    sheet.ask("The bound, R²/γ²", allowed[0], why, 1, slips, fault)
    sheet.picture = (
        grid(c, "The separator", X, y, v),
        *_squeeze(abs(z).min() / length, geometry.radius(X, c.bias)),
    )


@kind(lesson=4, title="The proof, in order", trains=True)
def proof(sheet: Sheet) -> None:
    """Put the lines of the convergence proof in order, with their reasons."""
    letter = dict(zip(sheet.shuffled(range(8)), LETTERS, strict=True))
    number = {name: str(k) for k, name in enumerate(sheet.shuffled(REASONS), 1)}
    line_of = {name: line for line, name in letter.items()}
    sheet.say(
        f"{_setting(sheet)}. Put the lines of the convergence proof in an order in which each "
        "follows from earlier ones, and give each its reason. A reason may serve twice, or never."
    )
    sheet.table("Line", "Says")
    for name in LETTERS:
        sheet.row(name, PROOF[line_of[name]][0])
    _list_reasons(sheet, number)
    sheet.table("Place", "Line", "Reason")
    placed: list[int] = []

    def fault(name: str) -> str | None:
        if line_of[name] in placed:
            return f"{name} has been placed already."
        needs = [letter[k] for k in PROOF[line_of[name]][2] if k not in placed]
        return f"{name} rests on {' and '.join(needs)}, which must come first." if needs else None

    for place in range(1, 9):
        sheet.row(place)
        due = min({*range(8)} - {*placed})
        needs = " and ".join(letter[k] for k in PROOF[due][2]) or "no other line"
        why = f"{letter[due]} can come here, since it rests on {needs}."
        line = line_of[sheet.ask("Line", letter[due], why, 0.5, fault=fault, choices=LETTERS)]
        placed.append(due if line in placed else line)
        says, reason, _ = PROOF[placed[-1]]
        slips = {
            "An update may leave its point wrong, and the proof never needs more.": number["false"]
        }
        why = f"{says}. {REASONS[reason]}."
        sheet.ask("Reason", number[reason], why, 0.5, slips, choices=[*number.values()])
    sheet.picture = _squeeze(1, 3)


@kind(lesson=4, title="A flawed proof", trains=True)
def flaw(sheet: Sheet) -> None:
    """Find the step at which a proof goes wrong."""
    R, gamma = sheet.integer(2, 9), 1 / sheet.choice([2, 3, 4, 5, 10])
    faulty, complaint = sheet.choice(
        [
            (2, "s x·w* is at least γ. R bounds the points from above, and gives no gain"),
            (2, "s x·w* is at least γ, but need not equal it"),
            (3, "Each update is only sure to gain γ, not 1"),
            (4, "The square of a sum has a cross term, 2s w·x"),
            (5, "‖x‖ is at most R, so ‖x‖² is at most R²"),
            (7, "wₖ·w* is at most ‖wₖ‖, and equals it only if wₖ points along w*"),
            (8, "Dividing by k and by γ² leaves R²/γ², not R²/γ"),
        ]
    )
    is_equality = faulty == 2 and "equal" in complaint
    gain = R if faulty == 2 and not is_equality else gamma
    total, growth = 1 if faulty == 3 else gain, R if faulty == 5 else R**2
    times_k = "k" if total == 1 else f"{total}k" if total > 1 else f"k/{1 / total:.0f}"
    lines = [
        PROOF[0][0],
        f"w′·w* {'=' if is_equality else '≥'} w·w* + {shown(gain)}",
        f"wₖ·w* ≥ {times_k}",
        "‖w′‖² = ‖w‖² + ‖x‖²" if faulty == 4 else PROOF[3][0],
        f"‖w′‖² ≤ ‖w‖² + {growth}",
        f"‖wₖ‖² ≤ {growth}k",
        f"({times_k})² ≤ (wₖ·w*)² {'=' if faulty == 7 else '≤'} ‖wₖ‖² ≤ {growth}k",
        f"k ≤ {shown(growth / total ** (1 if faulty == 8 else 2))}",
    ]
    letter = dict(zip(sheet.shuffled(REASONS), LETTERS, strict=False))
    sheet.say(
        f"{_setting(sheet)}, with margin γ = {shown(gamma)}, and the radius is R = {R}. "
        "Just one line "
        "of this proof does not follow from those facts and the lines above it."
    )
    sheet.table("Line", "Says")
    for k, line in enumerate(lines, 1):
        sheet.row(k, line)
    _list_reasons(sheet, letter)
    numbers = [str(k) for k in range(1, 9)]
    slips = {f"Line {k} does follow from the lines above it.": k for k in numbers}
    chosen = int(
        sheet.ask("The faulty line", str(faulty), f"{complaint}.", 2, slips, choices=numbers)
    )
    says, reason, _ = PROOF[chosen - 1]
    why = f"Line {chosen} should say that {says}. {REASONS[reason]}."
    sheet.ask(
        "The reason for a right version of it",
        letter[reason],
        why,
        choices=LETTERS[:7],
    )
    why = f"R²/γ² = {R}²/({shown(gamma)})² = {shown((R / gamma) ** 2)}."
    slips = {"γ is squared too.": R**2 / gamma, "Both R and γ are squared.": R / gamma}
    sheet.ask("The bound that a right proof gives", round((R / gamma) ** 2), why, slips=slips)
    sheet.picture = _squeeze(gamma, R)
