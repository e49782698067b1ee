"""The bundled kinds of problem, a module for each lesson."""

from collections.abc import Iterable

from ..sheet import Kind
from . import convergence_proof, geometry, learning_rule, model, real_data, xor

KINDS = {
    value.name: value
    for module in (model, geometry, learning_rule, convergence_proof, xor, real_data)
    for value in vars(module).values()
    if isinstance(value, Kind)
}


def find_kind(name: str | Kind, own: Iterable[Kind] = ()) -> Kind:
    known = KINDS | {each.name: each for each in own}
    if found := name if isinstance(name, Kind) else known.get(str(name).strip().lower()):
        return found
    raise ValueError(
        f"There is no kind of problem called {name!r}. Choose from {', '.join(known)}."
    )
