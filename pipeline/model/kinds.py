"""The kinds of cause. All that depends on a kind reads it from this table."""

from typing import Literal, NamedTuple

Harm = Literal["damage", "addition", "form"]
HARMS: tuple[Harm, ...] = ("damage", "addition", "form")  # the most serious first


class Kind(NamedTuple):
    """What can happen at one place. `name` starts a cause's id."""

    name: str
    harm: Harm  # the usual one; a finding carries its own
    domain: str  # where the feature index says nothing more
    phrase: str  # completes "<note> ..."
    balance: int = 0  # what each of the cause's `elements` does to the count of its tag
    is_new: bool = False  # its place is in the actual document alone
    compared: bool = True  # False where it says why no difference could be looked for
    milder_than: str | None = None  # accepting that kind at a place accepts this one too
    takes_subtree: bool = False  # all that the element holds belongs to the cause


DROP = Kind("drop", "damage", "unlisted-drop", "is lost", balance=-1, takes_subtree=True)
VALUE = Kind("value", "damage", "wrong-value", "changes")
RENAME = Kind("rename", "damage", "restructured", "is renamed")
MOVE = Kind("move", "damage", "restructured", "moves to another parent")
UNWRAP = Kind("unwrap", "damage", "restructured", "is replaced by its children", balance=-1)
SHUFFLE = Kind("shuffle", "damage", "reorder", "changes places with its namesakes")
ADD = Kind(
    "add", "addition", "spurious-output", "is added", balance=1, is_new=True, takes_subtree=True
)
WRAP = Kind("wrap", "addition", "restructured", "is added as a wrapper", balance=1, is_new=True)
REORDER = Kind("reorder", "form", "reorder", "has its children reordered")
RESPELL = Kind("respell", "form", "form", "is respelled", milder_than="value")
BLANKS = Kind("blanks", "form", "form", "changes in whitespace", milder_than="value")
CRASH = Kind("crash", "damage", "pipeline-error", "makes the library fail", compared=False)
INPUT = Kind("input", "damage", "unknown", "cannot be compared", compared=False)

KINDS = {kind.name: kind for kind in list(globals().values()) if isinstance(kind, Kind)}
