"""Which of a notebook's code a web reader sees, which is folded away, and which is left out."""

import ast
import re

from IPython.core.inputtransformer2 import TransformerManager

DRAWING_NAMES = {"plt", "plot", "ax", "axes", "fig"}
SLIDERS = ("rosim.slider", "rosim.watch")


def draws(source: str) -> bool:
    return bool(_used(_parse(source)) & DRAWING_NAMES or slider_in(source))


def without_alt_text(source: str) -> str:
    """The picture carries its alt text, so the code need not repeat it."""
    tree, spans = _parse(source), []
    for call in _calls(tree, "rosim.show"):
        spans.append((call, "rosim.show()"))
    for call in _calls(tree, *SLIDERS):
        kept = [*call.args, *(word for word in call.keywords if word.arg != "alt")]
        arguments = ", ".join(ast.get_source_segment(source, part) or "" for part in kept)
        spans.append((call, f"{ast.unparse(call.func)}({arguments})"))
    source = _replace(source, spans)
    tree = _parse(source)
    if spans and "alt" not in _used(tree):
        setting = [each for each in tree.body if ast.unparse(each).startswith("alt = ")]
        return _without(source, setting)
    return source


def without_blanks(source: str) -> str | None:
    """What an exercise's cell gives the learner, less `answer = ...` and its check.

    None for a cell that has no blank to fill.
    """
    statements = _parse(source).body
    blanks = [each for each in statements if _is_blank(each)]
    checks = [each for each in statements if _calls(each, "rosim.check")]
    return _without(source, blanks + checks) if blanks else None


def slider_in(source: str) -> str | None:
    """The function by which a cell makes a slider, if it does."""
    return next((name for name in SLIDERS if _calls(_parse(source), name)), None)


def _is_blank(statement: ast.stmt) -> bool:
    return bool(re.search(r"(=|return|^) *\(?\.\.\.(, \.\.\.)*\)?$", ast.unparse(statement), re.M))


def _parse(source: str) -> ast.Module:
    """IPython's magics become Python, line for line."""
    return ast.parse(TransformerManager().transform_cell(source))


def _calls(node: ast.AST, *functions: str) -> list[ast.Call]:
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return [call for call in calls if ast.unparse(call.func) in functions]


def _used(node: ast.AST) -> set[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _replace(source: str, spans: list[tuple[ast.Call, str]]) -> str:
    for call, text in spans:
        source = source.replace(ast.get_source_segment(source, call) or text, text)
    return source


def _without(source: str, statements: list[ast.stmt]) -> str:
    gone = {n for each in statements for n in range(each.lineno, (each.end_lineno or 0) + 1)}
    lines = enumerate(source.splitlines(), start=1)
    return "\n".join(line for n, line in lines if n not in gone).strip("\n")
