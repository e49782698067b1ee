"""Lesson 7."""

from typing import Any

from ...patterns import only_when
from .shared import TWO_FEATURES, at_start, convention, of_ties, of_z, slip

SIGNS = {
    "zero_one_labels": slip(
        "Class 0 does not count as −1. The sign is s = 2y − 1, and not the label.",
        "2 * y - 1",
        "y",
    ),
    "signs_swapped": slip(
        "Class 0 counts as +1 and class 1 as −1. It is the other way round.",
        "2 * y - 1",
        "1 - 2 * y",
    ),
}
LOSS_GRADIENT: dict[str, Any] = {
    "misconceptions": {
        **SIGNS,
        "downhill": slip(
            "The slopes point downhill. A gradient points uphill, and the update goes against it.",
            "counted = s",
            "counted = -s",
        ),
        "margin_ignored": at_start(
            "The margin has no effect: it is always the perceptron loss.", "margin = 0"
        ),
        "always_hinge": at_start(
            "The margin has no effect: it is always the hinge loss.", "margin = 1"
        ),
        "slopes_of_mistakes": slip(
            "The slopes count only points with s·z ≤ 0. Each point with s·z up to the margin has "
            "one.",
            "costs >= 0",
            "costs >= margin",
        ),
        "strict": slip(
            "A point with s·z exactly at the margin adds nothing to the slopes. Here it counts.",
            ">= 0",
            "> 0",
        ),
        "every_point": slip(
            "Every point adds to the slopes, even one that costs nothing.", "(costs >= 0)", "1"
        ),
        "negative_costs": slip(
            "A point beyond the margin lowers the loss. It should cost 0.",
            "np.maximum(costs, 0)",
            "costs",
        ),
        "mean": convention(
            "The loss and its slopes are means over the points, as in many books. Here they are "
            "sums.",
            "return np.sum(",
            "counted = counted / len(y)\n    return np.mean(",
        ),
        "bias_slope_sign": slip("db has the wrong sign.", "-np.sum(counted)", "np.sum(counted)"),
        **of_z("X @ w", x="X"),
    },
    "observers": [
        only_when(**TWO_FEATURES, one_point=("there is one point", lambda y, **_: len(y) == 1))
    ],
}

KERNEL_COUNTS: dict[str, Any] = {
    "misconceptions": {
        **SIGNS,
        **of_ties("z > 0"),
        "ties_are_mistakes": convention(
            "A point of class 0 at z = 0 counts as a mistake, as in most textbooks. Here its "
            "output 0 is right.",
            "(z > 0) != y[j]",
            "s[j] * z <= 0",
        ),
        "no_bias": slip(
            "There is no bias in z. It is the sum of all the signed counts.", "K[j] + 1", "K[j]"
        ),
        "signed_counts": slip(
            "The counts of class 0 are negative. α counts mistakes, and s carries the sign.",
            "return counts",
            "return counts * s",
        ),
        "class_0_never_counted": slip(
            "No mistake is counted on a point of class 0. Does each count vote with the sign of "
            "its own point?",
            "+= 1",
            "+= y[j]",
        ),
        "batch": convention(
            "Every z is found from the counts at the start of the epoch, which is the batch rule "
            "of some books. Here each mistake counts at once.",
            "for j in",
            "before = counts.copy()\n        for j in",
            "counts * s,",
            "before * s,",
        ),
        "at_most_one": slip(
            "No count goes above 1. A point can be wrong in many epochs.", "+= 1", "= 1"
        ),
        "one_epoch": at_start(
            "Your result is that of one epoch, however many are asked for.", "epochs = 1"
        ),
        "epoch_short": at_start("Your function runs one epoch too few.", "epochs -= 1"),
    }
}

GUESS = "np.argmax(W @ x + b)"
MANY_CLASS_UPDATE: dict[str, Any] = {
    "misconceptions": {
        "guess_kept": slip(
            "At a mistake the true class gains, but the wrong guess loses nothing.",
            "change[guess] -= 1",
            "change[guess] -= guess == y",
        ),
        "truth_kept": slip(
            "At a mistake the wrong guess loses, but the true class gains nothing.",
            "change[y] += 1",
            "change[y] += guess == y",
        ),
        "always_adds": slip(
            "The true class gains x even when the guess was right.",
            "change[guess] -= 1",
            "change[guess] -= guess != y",
        ),
        "all_others_lose": slip(
            "At a mistake every other class loses x. Only the wrong guess should.",
            "    return",
            "    change = (guess != y) * np.where(change > 0, 1, -1)\n    return",
        ),
        "reversed": slip(
            "The true class loses x and the wrong guess gains it. It is the other way round.",
            "    return",
            "    change = -change\n    return",
        ),
        "bias_fixed": slip("The biases never change.", "b + change", "b"),
        "no_bias": slip("The guess is made without the biases.", "W @ x + b", "W @ x"),
        "least": slip("The guess is the class with the least z.", "argmax", "argmin"),
        "last_wins": slip(
            "Of equal net inputs the last wins. Here it is the first.",
            GUESS,
            "len(b) - 1 - np.argmax((W @ x + b)[::-1])",
        ),
    },
    "observers": [only_when(**TWO_FEATURES)],
}

CHOICE = "model.accuracy(*validation)"
HONEST_EXPERIMENT: dict[str, Any] = {
    "misconceptions": {
        "chosen_on_training": slip(
            "The width is the best on the training set, which rewards a model for memorising.",
            CHOICE,
            "model.accuracy(*training)",
        ),
        "chosen_on_test": slip(
            "The width is the best on the test set, so that score is no longer one on unseen data.",
            CHOICE,
            "model.accuracy(*test)",
        ),
        "latest_best": at_start(
            "Among equally good widths it keeps the latest, and not the earliest.",
            "widths = widths[::-1]",
        ),
        "widest_best": at_start(
            "Among equally good widths it keeps the widest, and not the earliest.",
            "widths = sorted(widths)[::-1]",
        ),
        "worst": slip("The width is the worst on the validation set.", "argmax", "argmin"),
        "refitted": slip(
            "The scores are of a model trained again with the validation set added, so its "
            "validation score is no longer one on unseen data.",
            "    return",
            "    both = map(np.concatenate, zip(training, validation))\n"
            "    best = beyond.KernelPerceptron(*both, best.width)\n    return",
        ),
        "last_model": slip(
            "The scores are those of the last model that was trained, and not the chosen one.",
            "return best.width,",
            "chosen, best = best, models[-1]\n    return chosen.width,",
        ),
        "last_model_tested": slip(
            "The test score is that of the last model that was trained, and not the chosen one.",
            "best.accuracy(*test)",
            "models[-1].accuracy(*test)",
        ),
    }
}
