"""Compile the learning rule with numba, which importing this needs.

The rule's functions are compiled as they are written. Only their arguments are of leaner kinds:
`update` gets one coordinate at a time, `dot` waits for the bias, and `tie` is a number.
"""

import operator
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from .inputs import TIES
from .sums import dot, rounding_bound

# The rule allocates nothing, so it can do without numba's reference counts on every row.
UNCOUNTED: Any = {"_nrt": False}
INLINED: Any = {**UNCOUNTED, "forceinline": True}

STRETCH = 128  # values
LOOK_AHEAD = 8192  # bytes

register_jitable(rounding_bound)


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    """Ask the processor to start loading an address. A hint: any address is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, flag = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(arguments[0], pointer), flag(0), flag(3), flag(1)])

    return types.void(types.intp), generate


@njit(fastmath={"reassoc", "contract"}, **UNCOUNTED)
def _sum_in_any_order(x: Any, w: Any) -> tuple[float, float]:
    """The products' sum, and the sum of their sizes. Wide data is limited by memory and not by
    arithmetic, so each stretch of x first asks for the memory that a later one will need.
    """
    z = size = 0.0
    for start in range(0, len(x), STRETCH):
        xs, ws = x[start : start + STRETCH], w[start : start + STRETCH]
        ahead = types.intp(xs.ctypes.data) + LOOK_AHEAD
        for offset in range(0, 8 * len(xs), 64):
            _prefetch(ahead + offset)  # type: ignore
        for j in range(len(xs)):
            term = xs[j] * ws[j]
            z += term
            size += abs(term)
    return z, size


class Products(NamedTuple):
    """x and w, not yet added up: the order matters only if the sum and the bias nearly cancel."""

    x: Any
    w: Any


class Tie(NamedTuple):
    number: int


@overload(dot, jit_options=INLINED, strict=False)
def _dot(x: Any, w: Any) -> Any:
    return lambda x, w: Products(x, w)


@overload(operator.add, jit_options=INLINED)
def _add_bias(products: Any, b: Any) -> Any:
    def implementation(products: Any, b: Any) -> float:
        x, w = products
        if len(x) == 2:
            return x[0] * w[0] + x[1] * w[1] + b
        if len(x) >= 16:
            z, size = _sum_in_any_order(x, w)
            if abs(z + b) > rounding_bound(size + abs(b), len(x)):
                return z + b
        z = 0.0
        for j in range(len(x)):
            z += x[j] * w[j]
        return z + b

    return implementation if getattr(products, "instance_class", None) is Products else None


@overload(operator.eq, jit_options=INLINED, prefer_literal=True, strict=False)
def _is_tie(tie: Any, name: Any) -> Any:
    if getattr(tie, "instance_class", None) is Tie and isinstance(name, types.StringLiteral):
        number = TIES.index(name.literal_value)
        return lambda tie, name: tie.number == number


def _ingredients(function: Any) -> Iterator[Any]:
    """Make a function, and those that it calls, compilable. Yields all that they depend on."""
    register_jitable(**INLINED)(function)
    code = function.__code__
    yield code.co_code, [c for c in code.co_consts if not isinstance(c, CodeType)], code.co_names
    for value in map(function.__globals__.get, code.co_names):
        if isinstance(value, FunctionType) and value not in (dot, function):
            yield from _ingredients(value)
        elif isinstance(value, int | float):
            yield value


def compile_rule(rule: tuple[Callable[..., Any], ...]) -> Callable[..., int]:
    net_input, error_at, update = rule
    # numba's cache notices a change to this file, or to what the kernel closes over, and no other.
    version = repr([part for function in rule for part in _ingredients(function)])

    def kernel(X, y, rows, state, rate, tie, fit_bias, visits, totals, states):  # type: ignore
        version  # noqa: B018
        w, b, n_mistakes = state[:-1], state[-1], 0
        for epoch in range(len(totals)):
            mistakes_before = n_mistakes
            for visit, i in enumerate(rows):
                x = X[i]
                error = error_at(net_input(x, w, b), y[i], Tie(tie))
                if error != 0:
                    new_b = b
                    for j in range(len(w)):
                        w[j], new_b = update(x[j], error, w[j], b, rate)
                    b = new_b if fit_bias else b
                    visits[n_mistakes] = visit
                    n_mistakes += 1
            totals[epoch], state[-1] = n_mistakes, b
            for j in range(len(state)):
                states[epoch, j] = state[j]
            if n_mistakes == mistakes_before:
                return epoch + 1
        return len(totals)

    try:
        return njit(cache=True, nogil=True, **UNCOUNTED)(kernel)
    except RuntimeError:  # there is no folder that numba may write its cache to
        return njit(nogil=True, **UNCOUNTED)(kernel)
