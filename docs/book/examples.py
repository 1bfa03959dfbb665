"""A docstring's example uses its module's names. In the book it gets the imports to run alone."""

import ast
import doctest
import inspect
import sys
from typing import Any

import rosim


def add_imports(_app: Any, _kind: str, _name: str, thing: Any, _options: Any, lines: list[str]):
    """Rewrite the lines of a docstring, as autodoc's event asks."""
    module = inspect.getmodule(thing.fget if isinstance(thing, property) else thing)
    known = vars(module) if module else {}
    paragraphs = "\n".join(lines).split("\n\n")
    lines[:] = "\n\n".join(with_imports(each, known) for each in paragraphs).split("\n")


def with_imports(paragraph: str, known: dict[str, Any]) -> str:
    if not paragraph.startswith(">>> "):
        return paragraph
    code = "".join(example.source for example in doctest.DocTestParser().get_examples(paragraph))
    nodes = list(ast.walk(ast.parse(code)))
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    names = {name for name in used - imported if name in known}
    imports = sorted((_import_of(name, known) for name in names), key=lambda x: (x[0] != "i", x))
    return "".join(f">>> {line}\n" for line in imports) + paragraph


def _import_of(name: str, known: dict[str, Any]) -> str:
    """By the shortest public path."""
    thing = known[name]
    if name in rosim.__all__ and getattr(rosim, name) is thing:
        return f"from rosim import {name}"
    if inspect.ismodule(thing):
        return f"import {thing.__name__}" + (f" as {name}" if name != thing.__name__ else "")
    home = getattr(thing, "__module__", "")
    at_home = getattr(sys.modules.get(home), name, None) is thing
    return f"from {home if at_home else known['__name__']} import {name}"
