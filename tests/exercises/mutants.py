"""Small mechanical changes to a function's syntax tree, one at a time."""

import ast
import copy

ARITHMETIC = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Add, ast.Div, ast.Pow],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.Pow: [ast.Mult],
    ast.Mod: [ast.FloorDiv, ast.Mult],
    ast.MatMult: [ast.Mult],
}
ORDERINGS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
LOOKALIKES = [
    {"min", "max", "mean", "sum", "median", "std", "var"},
    {"argmin", "argmax"},
    {"zeros", "ones", "arange", "eye"},
    {"dot", "multiply", "add"},
    {"column_stack", "vstack"},
]
# What any value, written _, may become: signs, bounds, lost fractions and lost items.
SLIPS = ["-_", "abs(_)", "_ + 1", "_ - 1", "np.trunc(_)", "_[1:]", "_[:-1]", "_[::-1]"]
LOOP_SLIPS = ["list(_)[1:]", "list(_)[:-1]", "list(_)[::-1]", "list(_)[:3]", "list(_)[::2]"]
CONDITION_SLIPS = ["True", "False", "not _"]
VALUES = ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.List


def mutants(source):
    """The source of each different mutant of the one function in `source`."""
    function = ast.parse(source).body[0]
    if ast.get_docstring(function):
        del function.body[0]
    variables = {argument.arg for argument in function.args.args} | {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    found = (ast.unparse(tree) for tree in _changed_below(function, sorted(variables - {"_"})))
    original = ast.unparse(function)
    return [text for text in dict.fromkeys(found) if text != original]


def _changed(node, variables):
    """Each tree that differs from `node` in one place."""
    yield from _changed_here(node, variables)
    yield from _changed_below(node, variables)


def _changed_below(node, variables):
    for field, child in ast.iter_fields(node):
        if field in ("annotation", "target", "targets"):
            continue
        if field == "func":
            options = [*_renamed(child), *_changed_below(child, variables)]
        elif isinstance(child, ast.AST):
            options = _changed(child, variables)
        elif isinstance(child, list):
            options = (
                [*child[:i], option, *child[i + 1 :]]
                for i, item in enumerate(child)
                if isinstance(item, ast.AST)
                for option in _changed(item, variables)
            )
        else:
            continue
        yield from (_with(node, **{field: option}) for option in options)


def _changed_here(node, variables):
    if isinstance(node, ast.Name) and node.id not in variables:
        return
    if isinstance(node, VALUES):
        yield from _slips(node, SLIPS)
    if isinstance(node, ast.stmt):
        yield ast.Pass()
    match node:
        case ast.Name():
            yield from (ast.Name(name) for name in variables)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            others = (0, -value, value - 1, value + 1, value - 0.5, value + 0.5, 2 * value)
            yield from (_expression(repr(other)) for other in others)
        case ast.UnaryOp():
            yield node.operand
        case ast.BinOp():
            yield from (_with(node, op=op()) for op in ARITHMETIC[type(node.op)])
            yield from (node.left, node.right, _with(node, left=node.right, right=node.left))
        case ast.AugAssign():
            yield from (_with(node, op=op()) for op in ARITHMETIC[type(node.op)])
            yield ast.Assign([node.target], node.value, lineno=0)
        case ast.BoolOp():
            yield _with(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
            yield from node.values
        case ast.Compare(ops=[ast.In()]):
            yield _with(node, ops=[ast.NotIn()])
        case ast.Compare():
            yield from (_with(node, ops=[op()]) for op in ORDERINGS)
        case ast.Call():
            yield from node.args
            yield _with(node, args=node.args[::-1])
            yield _with(node, keywords=[])
            if ast.unparse(node.func).endswith("norm"):
                for order in ("1", "np.inf"):
                    yield _with(node, args=[*node.args, _expression(order)])
        case ast.If() | ast.IfExp():
            yield from (_with(node, test=test) for test in _slips(node.test, CONDITION_SLIPS))
        case ast.For() | ast.comprehension():
            yield from (_with(node, iter=items) for items in _slips(node.iter, LOOP_SLIPS))
    if isinstance(node, ast.For):
        for leave in (ast.Break(), ast.Continue()):
            yield from _inserted(node, leave)


def _inserted(block, statement):
    """`block` with `statement` after each of its own, at any depth."""
    for i, own in enumerate(block.body):
        before, after = block.body[:i], block.body[i + 1 :]
        yield _with(block, body=[*before, own, statement, *after])
        if isinstance(own, ast.If):
            for changed in _inserted(own, statement):
                yield _with(block, body=[*before, changed, *after])


def _renamed(function):
    for names in LOOKALIKES:
        if getattr(function, "attr", None) in names:
            yield from (_with(function, attr=name) for name in sorted(names))


def _slips(node, templates):
    return (_expression(text.replace("_", f"({ast.unparse(node)})")) for text in templates)


def _expression(text):
    return ast.parse(text, mode="eval").body


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
