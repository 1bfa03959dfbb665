"""Read the records in a saved notebook, trusting none of it."""

import html
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import fastjsonschema

from rosim.cli.marking.results import Note
from rosim.course.coursework.questions import MAX_ID_LENGTH, check_id, id_key
from rosim.course.coursework.record import MIME, VERSION, Record

MAX_BYTES = 20_000_000
IN_HTML = re.compile(r'data-rosim-answer="([^"]*)"')
# The second argument of problem_set(1, student_id=...), and a text in either kind of quotes.
ID_ARGUMENT = re.compile(r"problem_set\([^,()]*,\s*(?:student_id\s*=\s*)?([^,()]*)[,)]")
IN_QUOTES = re.compile(r""""([^"]*)"|'([^']*)'""")
NO_CHECKS = "no checks: not a problem set, or its outputs are cleared"

validate = fastjsonschema.compile(
    json.loads(Path(__file__).with_name("record.schema.json").read_bytes())
)


class Work(NamedTuple):
    """The record that chose the notebook's ID, the last answer to each question, and remarks."""

    owner: Record
    last: dict[Any, Record]
    notes: dict[Note, str]


def read_work(notebook: dict[str, Any], sets: Any = ()) -> Work:
    """If the notebook holds several sets, it is read for one of `sets`. Raises ValueError."""
    cells = code_cells(notebook)
    outputs = [output for cell in cells for output in dicts(cell.get("outputs"))]
    found = [_record(fields) for fields in map(fields_in, outputs) if fields is not None]
    sound = list(filter(None, found))
    if not sound:
        raise ValueError(Note.DAMAGED_RECORD.value if found else NO_CHECKS)
    # The last choice of an ID, or failing that the last record with one.
    owner = max(sound[::-1], key=lambda r: (any(map(r.is_of, sets)), bool(r.key), not r.question))
    answered = [record for record in sound if record.question and record.answer is not None]
    ours = [r for r in answered if (r.set, r.term) == (owner.set, owner.term)]
    typed = typed_id(notebook)
    applies = {
        Note.DAMAGED_RECORD: None in found,
        Note.TWO_SETS: ours != answered,
        Note.OUT_OF_ORDER: not _ran_in_order(cells),
        Note.ERROR: any(output.get("output_type") == "error" for output in outputs),
    }
    notes = {}
    if not owner.key:
        notes[Note.NO_ID] = ": typed but not run" if typed else ""
    elif typed and id_key(typed) != owner.key:
        notes[Note.ID_CHANGED] = repr(typed)
    notes |= {note: "" for note in applies if applies[note]}
    return Work(owner, {record.question: record for record in ours}, notes)


def is_summary(answer: Any) -> bool:
    """Whether a record's answer has a form that some exercise gives."""
    try:
        return bool(validate({"summary": answer}))
    except ValueError:
        return False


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


def typed_id(notebook: dict[str, Any]) -> str | None:
    """The ID that the code now gives, itself or by a variable. None if it asks for no set."""
    sources = [joined(cell.get("source")) for cell in code_cells(notebook)]
    code = re.sub(r"(?m)^\s*#.*", "", "\n".join(sources))
    arguments = ID_ARGUMENT.findall(code)
    if not arguments:
        return None
    given = arguments[-1].strip()
    values = re.findall(rf"(?m)^{given} *= *(.*?) *(?:#.*)?$", code) if given.isidentifier() else []
    literal = IN_QUOTES.fullmatch(values[-1] if values else given)
    return "".join(literal.groups("")).strip()[:MAX_ID_LENGTH] if literal else ""


def dicts(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def joined(text: Any) -> str:
    """A notebook holds a text either whole or as a list of lines."""
    return "".join(x for x in (text if isinstance(text, list) else [text]) if isinstance(x, str))


def _record(fields: Any) -> Record | None:
    """None if it is damaged."""
    match fields:
        case {"version": int(version)} if version > VERSION:
            raise ValueError("made by a newer rosim: upgrade yours to mark it")
    try:
        validate({"record": fields})
        check_id(fields["id"])
    except ValueError:
        return None
    return Record(**{name: fields[name] for name in Record.__annotations__ if name in fields})


def _ran_in_order(cells: list[dict[str, Any]]) -> bool:
    counts: list[Any] = []
    for cell in cells:
        source = joined(cell.get("source")).strip()
        if source and not source.startswith("!rosim verify"):  # That may be saved before it is run.
            counts.append(cell.get("execution_count"))
    return set(map(type, counts)) <= {int} and counts == sorted(set(counts))


def _json(text: str | bytes) -> Any:
    """NaN is no JSON, and stays text."""
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None
