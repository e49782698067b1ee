"""Lesson 6."""

from typing import Any

import numpy as np

from ...definition import Cause
from ...patterns import at_first_failure, only_when
from ...plain import same
from .shared import OFF_TIES, TWO_FEATURES, Slips, at_start, of_ties, of_z, slip

MEAN, SPREAD = "X_train.mean(axis=0)", "X_train.std(axis=0)"
DIVISOR = "np.where(spread == 0, 1, spread)"
STANDARDISE: dict[str, Any] = {
    "misconceptions": {
        "own_statistics": at_start(
            "Your function uses the new points' own mean and spread. They must be treated exactly "
            "as the training points were.",
            "X_train = X_new",
        ),
        "own_mean": slip(
            "Your function subtracts the new points' own mean, and not the training mean.",
            MEAN,
            "X_new.mean(axis=0)",
        ),
        "own_spread": slip(
            "Your function divides by the new points' own spread, and not the training spread.",
            SPREAD,
            "X_new.std(axis=0)",
        ),
        "pooled": at_start(
            "Your mean and spread are of both tables together. The new points must play no part in "
            "them.",
            "X_train = np.vstack([X_train, X_new])",
        ),
        "training_returned": at_start(
            "Your result is X_train, standardised. The task asks for X_new.", "X_new = X_train"
        ),
        "whole_table": slip(
            "Your function uses one mean and spread for the whole table. Use axis=0.", "axis=0", ""
        ),
        "not_centred": slip("Your result is scaled, but not centred.", "(X_new - mean)", "X_new"),
        "not_scaled": slip("Your result is centred, but not scaled.", DIVISOR, "1"),
        "only_mean_divided": slip(
            "Your result is X_new − mean/spread. The difference needs brackets.",
            "(X_new - mean)",
            "X_new - mean",
        ),
        "divides_by_zero": slip(
            "A constant column has spread 0, and comes out as NaN or infinity.", DIVISOR, "spread"
        ),
        "constant_zeroed": slip(
            "A constant column comes out as 0. It should be centred, and divided by 1.",
            "== 0, 1,",
            "== 0, np.inf,",
        ),
        "all_or_nothing": slip(
            "One constant column stops all the columns from being scaled.",
            "spread == 0",
            "(spread == 0).any()",
        ),
        "one_added": slip(
            "Every spread has 1 added to it. Only a spread of 0 should change.",
            DIVISOR,
            "(spread + 1)",
        ),
        "at_least_one": slip(
            "A spread below 1 counts as 1. Only a spread of 0 should change.",
            "spread == 0",
            "spread < 1",
        ),
        "sample_spread": slip(
            "Your spread divides by n − 1. Use np.std as it comes, which divides by n.",
            "std(axis=0)",
            "std(axis=0, ddof=1)",
        ),
        "variance": slip(
            "Your function divides by the variance, which is the square of np.std.",
            ".std(",
            ".var(",
        ),
        "range": slip(
            "Your function divides by each column's range, and not its np.std.",
            SPREAD,
            "np.ptp(X_train, axis=0)",
        ),
    },
    "observers": [
        only_when(
            constant_column=(
                "no column of X_train is constant, so that no spread is 0",
                lambda X_train, X_new: np.ptp(X_train, axis=0).all(),
            ),
            **TWO_FEATURES,
        )
    ],
}


def _of_scoring(z: str) -> Slips:
    right = f"({z} > 0) == y"
    return {
        **of_ties(),
        "ties_all_wrong": slip(
            "z = 0 counts as wrong for both classes, but its output 0 is right for class 0.",
            right,
            f"(2 * y - 1) * ({z}) > 0",
        ),
        "sign_output": slip(
            "Your ŷ is the sign of z, so −1 never equals the label 0.",
            f"({z} > 0)",
            f"np.sign({z})",
        ),
        "only_class_1": slip(
            "A point of class 0 never counts as right, as when ŷ is −1 there, or z is multiplied "
            "by y.",
            right,
            f"y * ({z}) > 0",
        ),
        "no_step": slip(
            "z itself is compared with the label, before the step.", f"({z} > 0)", f"({z})"
        ),
        "labels_ignored": slip(
            "Your function counts the points with ŷ = 1, whatever their labels.", " == y", ""
        ),
    }


ACCURACY: dict[str, Any] = {
    "misconceptions": {
        "count": slip("Your result is how many are right, and not the share.", "mean", "sum"),
        "error_rate": slip("Your result is the share that is wrong.", "== y", "!= y"),
        "percent": slip(
            "Your result is a percentage. The task asks for a share, from 0 to 1.",
            "return ",
            "return 100 * ",
        ),
        **_of_scoring("X @ w + b"),
        **of_z("X @ w", x="X"),
        "every_pair": slip(
            "Every output is compared with every label, as happens when one of the two is a "
            "column.",
            "== y",
            "== y[:, None]",
        ),
        "by_features": slip(
            "The count is divided by the number of features, and not of points.",
            "np.mean(",
            "1 / len(w) * np.sum(",
        ),
        "by_entries": slip(
            "The count is divided by the number of entries of X, and not of its rows.",
            "np.mean(",
            "1 / X.size * np.sum(",
        ),
        "stops_at_first": slip(
            "The count stops after the first point. Is there a return inside a loop?",
            "np.mean(",
            "(lambda right: right[0] / len(X))(",
        ),
        "first_only": at_start("Only the first point counts.", "X, y = X[:1], y[:1]"),
        "last_only": at_start("Only the last point counts.", "X, y = X[-1:], y[-1:]"),
        "not_averaged": slip(
            "Your function says of each point whether it is right. The share is the mean of those.",
            "np.mean",
            "",
        ),
    },
    "observers": [only_when(**OFF_TIES, **TWO_FEATURES)],
}


def _the_row(answer: Any, path: Any, X: Any, y: Any) -> Cause | None:
    scores = [int(np.sum((X @ row[:-1] + row[-1] > 0) == y)) for row in path]
    k, best = [same(row, answer) for row in path.tolist()].index(True), int(np.argmax(scores))
    return Cause(
        "other_row",
        f"it picks row {k}, which gets {scores[k]} right; row {best} is the first to get "
        f"{scores[best]}.",
    )


BEST = "np.argmax(scores)"
POCKET: dict[str, Any] = {
    "misconceptions": {
        "last": slip(
            "Your result is the last row, but the rule can leave its best weights behind. Is the "
            "best score so far kept up to date?",
            BEST,
            "-1",
        ),
        "first": slip("Your result is the first row.", BEST, "0"),
        "latest_best": slip(
            "Among equally good rows it keeps the latest. Swap only for a strictly better one.",
            BEST,
            "-1 - np.argmax(scores[::-1])",
        ),
        "worst": slip("Your result is the row with the fewest right.", "argmax", "argmin"),
        "position": slip(
            "Your result is the position of the best row. Return the row itself.",
            f"path[{BEST}]",
            BEST,
        ),
        "score": slip(
            "Your result is the best score. Return the row that earned it.",
            f"path[{BEST}]",
            "max(scores) / len(y)",
        ),
        "beats_first": slip(
            "Your result is the last row that beats the first, as when the best score so far is "
            "never raised.",
            BEST,
            "np.flatnonzero([1, *np.greater(scores[1:], scores[0])])[-1]",
        ),
        "bias_first": slip(
            "Your function scores each row as (b, w...). Here the bias comes last.",
            "row[:-1] + row[-1]",
            "row[1:] + row[0]",
        ),
        "no_bias": slip("Your function scores each row without its bias.", " + row[-1]", ""),
        "bias_dropped": slip(
            "Your result is the best row without its bias.", f"path[{BEST}]", f"path[{BEST}][:-1]"
        ),
        **_of_scoring("X @ row[:-1] + row[-1]"),
    },
    "observers": [only_when(**TWO_FEATURES), at_first_failure(_the_row)],
}

TOTAL = "lifetimes.sum()"
AVERAGED: dict[str, Any] = {
    "misconceptions": {
        "unweighted": at_start(
            "Each row counts once. Weights that lasted longer should count for more.",
            "lifetimes = np.ones(len(path))",
        ),
        "wrong_divisor": slip(
            "Your result is divided by the number of rows, and not the number of visits.",
            TOTAL,
            "len(path)",
        ),
        "not_divided": slip(
            "Your result is a sum. A mean is divided by the number of visits.",
            TOTAL,
            "1",
        ),
        "sum_unweighted": slip(
            "The rows are added once each, and then divided by the visits. Multiply each by its "
            "lifetime first.",
            "lifetimes @ path",
            "path.sum(axis=0)",
        ),
        "everything_summed": slip(
            "All the entries are added into one number. Add down each column, with axis=0.",
            "lifetimes @ path",
            "np.sum(lifetimes @ path)",
        ),
        "last_skipped": at_start(
            "The last row is left out.", "path, lifetimes = path[:-1], lifetimes[:-1]"
        ),
        "first_skipped": at_start(
            "The first row is left out.", "path, lifetimes = path[1:], lifetimes[1:]"
        ),
        "last_only": slip(
            "Only the last row counts, as if each product replaced the total.",
            "lifetimes @ path",
            "lifetimes[-1] * path[-1]",
        ),
        "longest_lived": slip(
            "Your result is the row that lasted longest, and not a mean.",
            f"lifetimes @ path / {TOTAL}",
            "path[np.argmax(lifetimes)]",
        ),
        "by_columns": slip(
            "The lifetimes multiply the columns, and they belong to the rows. lifetimes[:, None] "
            "makes them a column.",
            "lifetimes @ path",
            "(path * lifetimes).sum(axis=0)",
        ),
    },
    "observers": [
        only_when(
            square=(
                "the path has as many rows as columns",
                lambda path, lifetimes: len(path) == len(path.T),
            )
        )
    ],
}
