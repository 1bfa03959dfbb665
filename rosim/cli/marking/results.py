"""What marking finds in one file."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from rosim.course.coursework.questions import id_key


class Note(Enum):
    """A kind of remark, and its wording."""

    UNREAD = "{}"
    DAMAGED_RECORD = "a record is damaged"
    NO_ID = "no ID{}"
    ID_CHANGED = "ID changed to {} but not run again"
    TWO_SETS = "answers to another problem set ignored"
    OUT_OF_ORDER = "not run from top to bottom"
    ERROR = "a cell raised an error"
    OTHER_SET = "made from the set {!r}, which --set does not name"
    OTHER_VERSION = "made from another version of the set, or edited: {}"
    OTHER_QUESTIONS = "marked on another version's questions, out of {}"
    UNANSWERED = "unanswered: {}"
    OTHER_ID = "answered under another ID: {}"
    DAMAGED_ANSWER = "damaged answer: {}"
    REPEATED = "ID used in {} counts"
    ADJUSTED = "the gradebook has another total, and that one counts"


class Score(NamedTuple):
    """One question's mark. Wrong answers with one `cause` are counted together."""

    label: str
    wording: str
    mark: float
    reason: str
    cause: str


@dataclass
class Essay:
    """A written question as the student's copy asked it. It `is_lost` if no cell of it was left."""

    title: str
    wording: str
    answer: str
    is_lost: bool
    out_of: float = 0
    mark: float | None = None
    comment: str = ""


@dataclass(eq=False)
class Marks:
    """One file's result. If it could not be marked, it has no `problem_set`."""

    notes: dict[Note, str]
    """Each remark that applies, with what goes in its wording's braces."""
    student_id: str = ""
    problem_set: Any = None
    newest: Any = None
    """The first set that was given with that name. All that have it share a gradebook's column."""
    scores: list[Score] = field(default_factory=list)
    essays: list[Essay] = field(default_factory=list)
    out_of: float = 0
    file: str = ""
    name: str = ""
    counts: bool = True

    @property
    def key(self) -> str:
        return id_key(self.student_id)

    @property
    def checked(self) -> float:
        """The total without the written answers."""
        return sum(score.mark for score in self.scores)

    @property
    def total(self) -> float:
        return self.checked + sum(essay.mark or 0 for essay in self.essays)


def worded(notes: dict[Note, str]) -> list[str]:
    return [note.value.format(detail) for note, detail in notes.items()]
