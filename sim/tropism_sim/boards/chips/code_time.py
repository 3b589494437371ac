"""Makes a MicroPython script count the time that its code would take on an RP2040.

The time comes from the code's syntax and not from a clock, so every run is the same.
"""

import ast

# In µs. Each was timed in MicroPython's unix port and multiplied by 185, which is how much longer
# this project's brains took on an emulated RP2040 at 125 MHz.
OPERATION_US = 0.6  # a name, a constant, an attribute or an operator
SLOW_OPERATIONS_US = {ast.Call: 7, ast.List: 7, ast.Slice: 11, ast.FormattedValue: 60}


def instrument(source: str) -> str:
    """Returns the script with a call of `_charge(µs)` for each statement and comprehension item.

    Whoever runs it supplies `_charge`, which must return True.
    """
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            last = node.generators[-1]
            last.ifs.insert(0, _charge(node.elt, *last.ifs))
        for name in ("body", "orelse", "finalbody"):
            block = getattr(node, name, None)
            if isinstance(block, list):
                block[:] = [each for statement in block for each in _charged(statement)]
        if isinstance(node, ast.While):
            node.body.insert(0, ast.Expr(_charge(node.test)))
    return ast.unparse(tree)


def _charged(statement: ast.stmt) -> list[ast.stmt]:
    own = [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]
    return [ast.Expr(_charge(*own)), statement]


def _charge(*expressions: ast.expr) -> ast.expr:
    nodes = [node for each in expressions for node in ast.walk(each) if isinstance(node, ast.expr)]
    microseconds = sum(SLOW_OPERATIONS_US.get(type(node), OPERATION_US) for node in nodes)
    return ast.Call(ast.Name("_charge"), [ast.Constant(max(1, round(microseconds)))], [])
