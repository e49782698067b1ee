"""Hand-outs import `load_examples` from here. It is defined beside `check`, in `exercises`."""

from .exercises.selfcheck import by_hand, check, hint, load_examples, progress

__all__ = ["by_hand", "check", "hint", "load_examples", "progress"]
