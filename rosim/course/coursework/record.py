"""The record that a check leaves among a cell's outputs.

It holds no verdict. docs/formats.md gives the format.
"""

import html
import json
from dataclasses import asdict, dataclass
from typing import Any

from rosim.course.coursework.questions import id_key
from rosim.course.coursework.sets import ProblemSet

MIME = "application/vnd.rosim.answer+json"
VERSION = 2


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
    forms: Any = ()
    """What the copy asks for, however the set changes later: each exercise's `form`."""
    names: Any = ()
    """The name of each question's answer in the copy."""
    written: Any = ()
    """The title and wording of each written question in the copy."""

    @classmethod
    def of(cls, own: ProblemSet, student_id: str, **fields: Any) -> "Record":
        version, name = (1, int(own.name)) if own.is_bundled else (VERSION, own.name)
        return cls(version, name, student_id, term=own.term, **own.asks, **fields)

    @property
    def key(self) -> str:
        return id_key(self.id)

    def is_of(self, own: ProblemSet) -> bool:
        return (str(self.set), self.term) == (own.name, own.term)

    def as_output(self, shown: str) -> dict[str, Any]:
        """The record rides in the HTML too, since an editor may drop a type it does not know."""
        fields = asdict(self)
        if not self.forms:
            del fields["forms"], fields["names"], fields["written"]
        hidden = html.escape(json.dumps(fields))
        return {MIME: fields, "text/html": f'<div data-rosim-answer="{hidden}">{shown}</div>'}
