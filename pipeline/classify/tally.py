"""What the whole dump shows of each cause: the evidence from which bugs are inferred."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

from pipeline.model.causes import Place, place_of
from pipeline.model.facts import Example, PairFacts
from pipeline.model.kinds import HARMS, Harm
from pipeline.model.report import Row

_MOST_VALUES = 200  # distinct ones, of one cause

Values = tuple[str | None, str | None]  # from and to


class Company(TypedDict):
    """The facts of a pair that only bugs need. They mean what they do in PairFacts."""

    on_one_element: list[list[str]]
    among_siblings: list[list[str]]
    names: list[str]


def company_of(facts: PairFacts | None) -> Company:
    """`facts` is None for a pipeline error."""
    return Company(
        on_one_element=facts["on_one_element"] if facts else [],
        among_siblings=facts["among_siblings"] if facts else [],
        names=facts["names"] if facts else [],
    )


@dataclass
class Tally:
    """The occurrences of one cause that the rules do not accept."""

    id: str
    example: Example
    harm: Harm
    count: int = 0
    # By row number, the occurrences in that row by what their elements hold.
    rows: dict[int, dict[tuple[str, ...], int]] = field(default_factory=dict)
    manners: dict[str, int] = field(default_factory=dict)
    values: dict[Values, int] = field(default_factory=dict)  # as far as they are listed
    targets: set[str | None] = field(default_factory=set)  # new names or paths

    @property
    def place(self) -> Place:
        """The parts of its id."""
        return place_of(self.id)

    @property
    def all_values(self) -> dict[Values, int]:
        """Its values if every occurrence's are listed, and otherwise none."""
        return self.values if sum(self.values.values()) == self.count else {}


class Tallies:
    """The tallies of a dump, taken row by row."""

    def __init__(self) -> None:
        self.by_id: dict[str, Tally] = {}
        self.accepted: set[str] = set()
        self.rows = 0
        self.on_one_element: set[tuple[str, ...]] = set()
        self.among_siblings: set[tuple[str, ...]] = set()
        self.written: Counter[frozenset[str]] = Counter()  # the names in each actual document

    def add(self, row: Row, company: Company) -> None:
        """Count the next row."""
        for cause in row["causes"]:
            tally = self.by_id.get(cause["id"])
            if tally is None:
                tally = self.by_id[cause["id"]] = Tally(
                    cause["id"], cause["example"], cause["harm"]
                )
            elif cause["harm"] != tally.harm:
                tally.harm = min(tally.harm, cause["harm"], key=HARMS.index)
            tally.count += cause["count"]
            tally.targets.add(cause["example"]["to"])
            held, manners, values = (
                tally.rows.setdefault(self.rows, {}),
                tally.manners,
                tally.values,
            )
            for way in cause["ways"]:
                count, holds, manner = way["count"], tuple(way["holds"]), way["manner"]
                held[holds] = held.get(holds, 0) + count
                manners[manner] = manners.get(manner, 0) + count
                if way["values"] and len(values) < _MOST_VALUES:
                    both = way["values"][0], way["values"][1]
                    values[both] = values.get(both, 0) + count
        self.accepted.update([cause["id"] for cause in row["accepted"]])
        self.on_one_element.update(map(tuple, company["on_one_element"]))
        self.among_siblings.update(map(tuple, company["among_siblings"]))
        self.written[frozenset(company["names"])] += 1
        self.rows += 1

    @cached_property
    def files_writing(self) -> Counter[str]:
        """For each element name, how many actual documents hold it. Ask after the last row."""
        files: Counter[str] = Counter()
        for names, count in self.written.items():
            files.update(names if count == 1 else dict.fromkeys(names, count))
        return files
