"""Rewrites guards in memory, so that any one of them can be removed or inverted at will."""

import ast
import importlib
import inspect
import re
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType

GUARD = re.compile(r"require_\w+|refuse_\w+|record_direction|log_refusal|intact|step|lock|hold_\w+")


@dataclass(frozen=True)
class Mutant:
    place: str
    change: str  # "never", "always" or "without".
    source: str

    def __str__(self):
        return f"{self.place}: {self.change} {self.source}"


class Switchboard:
    """Each rewritten place asks it what to do, and it notes which mutants a test could notice."""

    def __init__(self):
        self.mutants, self.active = [], None
        self.reached, self.decisive = set(), set()

    def condition(self, number, value):
        # Mutants come in pairs: the first makes a true condition false, the second the reverse.
        mutant = self.mutants[number + (not value)]
        self.decisive.add(mutant)
        return not value if mutant is self.active else value

    @contextmanager
    def guard(self, number):
        mutant = self.mutants[number]
        self.reached.add(mutant)
        try:
            yield mutant is not self.active
        except Exception:
            self.decisive.add(mutant)
            raise

    def add(self, place, node, *changes):
        source = ast.unparse(node)
        twins = sum(
            m.place == place and m.source.partition(" #")[0] == source for m in self.mutants
        )
        source += f" #{twins // len(changes) + 1}" if twins else ""
        self.mutants += [Mutant(place, change, source) for change in changes]
        return len(self.mutants) - len(changes)

    def rewrite(self, module_name, only=()):
        module = importlib.import_module(module_name)
        tree = Rewriter(self, module_name, only).visit(ast.parse(inspect.getsource(module)))
        module.switchboard = self
        swap(module, compile(ast.fix_missing_locations(tree), module.__file__, "exec"))


def swap(owner, code):
    """Changing each function in place reaches those that were imported by name, too."""
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and (found := vars(owner).get(inner.co_name)):
            if inspect.isclass(found):
                swap(found, inner)
            elif inspect.isfunction(found := function_behind(found)):
                inspect.unwrap(found).__code__ = inner


def function_behind(attribute):
    """That of a property or a remembered value, or else the attribute itself."""
    return getattr(attribute, "fget", None) or getattr(attribute, "compute", attribute)


class Rewriter(ast.NodeTransformer):
    def __init__(self, switchboard, module_name, only):
        self.switchboard, self.module_name, self.only = switchboard, module_name, only
        self.place = ""

    def visit_FunctionDef(self, node):
        if node.name in self.only or not self.only:
            self.place = f"{self.module_name}.{node.name}"
            self.generic_visit(node)
            self.place = ""
        return node

    def visit_If(self, node):
        if self.place:
            node.test = self.flippable(node.test)
        return self.generic_visit(node)

    visit_IfExp = visit_If

    def visit_comprehension(self, node):
        if self.place:
            node.ifs = [self.flippable(test) for test in node.ifs]
        return node

    def visit_Return(self, node):
        if self.place and isinstance(node.value, ast.BoolOp | ast.Compare):
            node.value = self.flippable(node.value)
        return self.generic_visit(node)

    def flippable(self, test):
        """Each part of a condition on its own, so that no half of a guard goes untested."""
        if isinstance(test, ast.BoolOp):
            test.values = [self.flippable(part) for part in test.values]
            return test
        if isinstance(test, ast.UnaryOp) and isinstance(test.operand, ast.BoolOp):
            test.operand = self.flippable(test.operand)
            return test
        number = self.switchboard.add(self.place, test, "never", "always")
        call = ast.parse(f"switchboard.condition({number})", mode="eval").body
        call.args.append(test)
        return call

    def visit_Expr(self, node):
        name = ast.unparse(node.value.func) if isinstance(node.value, ast.Call) else ""
        if not (self.place and GUARD.fullmatch(name.rpartition(".")[2])):
            return node
        return self.removable(node, node.value.func)

    def visit_Assign(self, node):
        """Each way of having a hand in a document is one assignment to `hands`."""
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        node = self.generic_visit(node)
        is_a_hand = self.place and re.match(r"hands\b", ast.unparse(target))
        return self.removable(node, target) if is_a_hand else node

    visit_AugAssign = visit_Assign

    def removable(self, node, name):
        number = self.switchboard.add(self.place, name, "without")
        [block] = ast.parse(f"with switchboard.guard({number}) as kept:\n if kept: pass").body
        block.body[0].body = [node]
        return block
