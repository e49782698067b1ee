"""Truth tables as data sets. Rows count upward in binary: 00, 01, 10, 11."""

from collections.abc import Sequence

import numpy as np

from .._numerics.inputs import Ints, as_choice, as_count
from .dataset import Dataset

MOST_BITS = 20

GATES = {
    "FALSE": (0, 0, 0, 0),
    "AND": (0, 0, 0, 1),
    "X1 AND NOT X2": (0, 0, 1, 0),
    "X1": (0, 0, 1, 1),
    "X2 AND NOT X1": (0, 1, 0, 0),
    "X2": (0, 1, 0, 1),
    "XOR": (0, 1, 1, 0),
    "OR": (0, 1, 1, 1),
    "NOR": (1, 0, 0, 0),
    "XNOR": (1, 0, 0, 1),
    "NOT X2": (1, 0, 1, 0),
    "X1 OR NOT X2": (1, 0, 1, 1),
    "NOT X1": (1, 1, 0, 0),
    "X2 OR NOT X1": (1, 1, 0, 1),
    "NAND": (1, 1, 1, 0),
    "TRUE": (1, 1, 1, 1),
}


def bit_rows(n_bits: int) -> Ints:
    """Every row of `n_bits` zeros and ones."""
    n_bits = as_count(n_bits, "n_bits")
    if n_bits > MOST_BITS:
        raise ValueError(f"A truth table doubles with each bit, so use at most {MOST_BITS} bits.")
    return (np.arange(2**n_bits)[:, None] >> np.arange(n_bits)[::-1]) & 1


def boolean_function(outputs: Sequence[int], name: str = "Boolean function") -> Dataset:
    """The truth table whose output column is `outputs`: 2, 4, 8, ... zeros and ones."""
    n_bits = len(outputs).bit_length() - 1
    if n_bits < 1 or len(outputs) != 2**n_bits:
        raise ValueError(f"A truth table has 2, 4, 8, ... outputs, not {len(outputs)}.")
    return Dataset(bit_rows(n_bits), outputs, name=name)


def gate(name: str) -> Dataset:
    """One of the 16 two-input `GATES`, such as "AND" or "XOR", or the one-input "NOT"."""
    tables: dict[str, tuple[int, ...]] = {**GATES, "NOT": (1, 0)}
    key = as_choice(str(name).strip().upper(), "The gate's name", list(tables))
    return boolean_function(tables[key], key)


def parity(n_bits: int) -> Dataset:
    """Label 1 where an odd number of the bits are 1. With two bits, this is XOR."""
    X = bit_rows(n_bits)
    return Dataset(X, X.sum(axis=1) % 2, name=f"{n_bits}-bit parity")
