"""The record that a check leaves among a cell's outputs, and reading it back from a file.

It holds no verdict, and a reader trusts none of it. docs/formats.md gives the format.
"""

import html
import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from rosim.course.coursework.questions import check_id, id_key
from rosim.course.coursework.sets import ProblemSet

MIME = "application/vnd.rosim.answer+json"
IN_HTML = re.compile(r'data-rosim-answer="([^"]*)"')
VERSION = 2
MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class Record:
    """An answer to a question or, with no question, the choice of an ID."""

    version: int
    set: int | str
    """A bundled set's number, or the name of a teacher's own."""
    id: str
    question: int | None = None
    answer: Any = None
    term: str = ""
    numbers: str = ""
    forms: Any = None
    """What the copy asks for, however the set changes later: each exercise's `form`."""
    names: Any = None
    """The name of each question's answer in the copy."""
    written: Any = None
    """The title and wording of each written question in the copy."""

    @classmethod
    def of(cls, own: ProblemSet, student_id: str, **fields: Any) -> "Record":
        version, name = (1, int(own.name)) if own.is_bundled else (VERSION, own.name)
        return cls(version, name, student_id, term=own.term, **own.asks, **fields)

    @property
    def key(self) -> str:
        return id_key(self.id)

    def as_output(self, shown: str) -> dict[str, Any]:
        """The record rides in the HTML too, since an editor may drop a type it does not know."""
        fields = asdict(self)
        if self.forms is None:
            del fields["forms"], fields["names"], fields["written"]
        hidden = html.escape(json.dumps(fields))
        return {MIME: fields, "text/html": f'<div data-rosim-answer="{hidden}">{shown}</div>'}


def parse_notebook(content: bytes) -> dict[str, Any]:
    """A notebook as plain JSON. A ValueError gives the reason why the file is of no use."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    if (notebook := _json(content)) is None:
        raise ValueError("corrupt: not the JSON that a notebook is saved as")
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("not a notebook: it has no cells")
    return notebook


def code_cells(notebook: dict[str, Any]) -> list[Any]:
    return [cell for cell in dicts(notebook["cells"]) if cell.get("cell_type") == "code"]


def fields_in(output: dict[str, Any]) -> Any:
    """The record in one output, as plain JSON, or None if it has none."""
    bundle = output["data"] if isinstance(output.get("data"), dict) else {}
    if MIME in bundle:
        return bundle[MIME] or {}
    found = IN_HTML.search(joined(bundle.get("text/html")))
    return found and (_json(html.unescape(found[1])) or {})


def records(cell: dict[str, Any]) -> list[Record | None]:
    """Each record of a cell, with None for a damaged one."""
    found = map(fields_in, dicts(cell.get("outputs")))
    return [_parse(fields) for fields in found if fields is not None]


def _parse(fields: Any) -> Record | None:
    if not isinstance(fields, dict) or type(fields.get("version")) is not int:
        return None
    if fields["version"] > VERSION:
        raise ValueError("made by a newer rosim: upgrade yours to mark it")
    try:
        record = Record(**{name: fields[name] for name in Record.__annotations__ if name in fields})
        check_id(record.id)
    except (TypeError, ValueError):
        return None
    named = type(record.set) in (int, str) and isinstance(record.term, str)
    named = named and isinstance(record.names, list | None)
    sound = (
        named and _is_pairs(record.forms, int | str, int) and _is_pairs(record.written, str, str)
    )
    return record if sound and record.question in (None, *range(1, 1000)) else None


def _is_pairs(items: Any, *kinds: Any) -> bool:
    def is_pair(item: Any) -> bool:
        return (
            isinstance(item, list | tuple) and len(item) == 2 and all(map(isinstance, item, kinds))
        )

    return items is None or (isinstance(items, list) and all(map(is_pair, items)))


def _json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dicts(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def joined(text: Any) -> str:
    """A notebook holds a text either whole or as a list of lines."""
    return "".join(x for x in (text if isinstance(text, list) else [text]) if isinstance(x, str))
