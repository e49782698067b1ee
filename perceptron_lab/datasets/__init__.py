"""Data to train on: logic gates, generated points, real measurements and your own CSV files."""

from .bundled import all_digits, digits, iris
from .csv_files import read_csv
from .dataset import Dataset
from .gates import GATES, boolean_function, gate, parity
from .generators import exponential, noisy, separable

__all__ = [
    "GATES",
    "Dataset",
    "all_digits",
    "boolean_function",
    "digits",
    "exponential",
    "gate",
    "iris",
    "noisy",
    "parity",
    "read_csv",
    "separable",
]
