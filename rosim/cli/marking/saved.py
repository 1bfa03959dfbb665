"""Read the records in a saved notebook, trusting none of it."""

import html
import json
import re
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import fastjsonschema

from rosim.cli.marking.results import Note
from rosim.course.coursework.questions import MAX_ID_LENGTH, check_id, id_key
from rosim.course.coursework.record import MIME, VERSION, Record

MAX_BYTES = 20_000_000
IN_HTML = re.compile(r'data-rosim-answer="([^"]*)"')
# A call such as problem_set(1, student_id="s7"), with its ID if that is written out in quotes.
ID_ARGUMENT = re.compile(
    r"""(?m)^[^#\n]*problem_set\([^,()]*,\s*(?:student_id\s*=\s*)?(?:["']([^"'\n]*)["']\s*[,)])?"""
)
IDLE = re.compile(r"\s*(!rosim verify|\Z)")  # A cell that need not have run before it was saved.
NO_CHECKS = "no checks: not a problem set, or its outputs are cleared"

Notebook: TypeAlias = dict[str, Any]
"""As plain JSON."""

validate = fastjsonschema.compile(
    json.loads(Path(__file__).with_name("record.schema.json").read_bytes())
)


class Work(NamedTuple):
    """The record that chose the notebook's ID, the last answer to each question, and remarks."""

    owner: Record
    last: dict[Any, Record]
    notes: dict[Note, str]


def read_work(notebook: Notebook, sets: Any = ()) -> Work:
    """If the notebook holds several sets, it is read for one of `sets`. Raises ValueError."""
    cells = code_cells(notebook)
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    found = [_record(fields) for fields in map(fields_in, outputs) if fields is not None]
    sound = list(filter(None, found))
    if not sound:
        raise ValueError(Note.DAMAGED_RECORD.value if found else NO_CHECKS)
    # The last choice of an ID, or failing that the last record with one.
    owner = max(sound[::-1], key=lambda r: (any(map(r.is_of, sets)), bool(r.key), not r.question))
    answered = [record for record in sound if record.question and record.answer]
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


def parse_notebook(content: bytes) -> Notebook:
    """A ValueError gives the reason why the file is of no use."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES // 10**6} MB for a notebook")
    notebook = _json(content)
    try:
        validate({"notebook": notebook})
    except ValueError:
        raise ValueError("not a notebook, or a corrupt one") from None
    return notebook


def code_cells(notebook: Notebook) -> list[Any]:
    return [cell for cell in notebook["cells"] if cell.get("cell_type") == "code"]


def source_of(cell: Any) -> str:
    """A notebook holds a text either whole or as a list of lines."""
    return "".join(cell.get("source", ""))


def fields_in(output: Any) -> Any:
    """The record in one output, as plain JSON, or None if it has none."""
    bundle = output.get("data", {})
    if MIME in bundle:
        return bundle[MIME] or {}
    found = IN_HTML.search("".join(bundle.get("text/html", "")))
    return found and (_json(html.unescape(found[1])) or {})


def typed_id(notebook: Notebook) -> str | None:
    """The ID that the code now gives. None if it asks for no set."""
    ids = ID_ARGUMENT.findall("\n".join(map(source_of, code_cells(notebook))))
    return ids[-1].strip()[:MAX_ID_LENGTH] if ids else None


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


def _ran_in_order(cells: list[Any]) -> bool:
    counts = [cell.get("execution_count") for cell in cells if not IDLE.match(source_of(cell))]
    return set(map(type, counts)) <= {int} and counts == sorted(set(counts))


def _json(text: str | bytes) -> Any:
    """NaN is no JSON, and stays text."""
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None
