"""The source lines of a few nodes of one document."""

from contextlib import suppress

from pipeline.inputs.document import Document, Element

_LAST_EXACT_LINE = 65534  # libxml2 keeps a node's line in 16 bits
_MOST_TAGS = 80_000
_LARGEST_KEPT = 1_500_000  # bytes; a tree takes ten to thirty times as many


class Spot:
    """A node whose line is wanted."""

    def __init__(self) -> None:
        # By whether it is a note, and its position among the notes or among the child elements.
        self.below: dict[tuple[bool, int], Spot] = {}
        self.line: int | None = None


class Lines:
    """They come from the tree. A long document's tree is let go, and expat counts them."""

    def __init__(self, document: Document, data: bytes) -> None:
        short = len(data) < _LAST_EXACT_LINE or (
            len(data) < _LARGEST_KEPT
            and data.count(b"\n") < _LAST_EXACT_LINE
            and data.count(b"<") < _MOST_TAGS
        )
        self._top_level = document.top_level() if short else None
        self._data = data
        self._encoding = document.root.getroottree().docinfo.encoding or "utf-8"

    def find(self, top: Spot, has_notes: bool) -> None:
        """Give its line to every spot below `top`, which stands above the root."""
        if self._top_level is None:
            self._count(top)
            return
        pending: list[tuple[Spot, list[Element] | Element]] = [(top, self._top_level)]
        for parent, nodes in pending:
            notes = []
            if has_notes:
                notes = [node for node in nodes if not isinstance(node.tag, str)]
                nodes = [node for node in nodes if isinstance(node.tag, str)]
            elif len(parent.below) > 1:
                nodes = nodes[:]
            for (is_note, position), spot in parent.below.items():
                if not is_note or position < len(notes):  # a DOCTYPE is no node
                    node = (notes if is_note else nodes)[position]
                    spot.line = node.sourceline
                    if spot.below:
                        pending.append((spot, node))

    def _count(self, top: Spot) -> None:
        from xml.parsers import expat

        spots = [top]
        for spot in spots:
            spots += spot.below.values()
        wanted = len(spots) - 1
        entered = [(top, [0, 0])]  # with how many elements and notes each has shown so far
        skipped = 0  # open elements that hold no spot

        def meet(is_note: bool) -> Spot | None:
            nonlocal wanted
            parent, counts = entered[-1]
            spot = parent.below.get((is_note, counts[is_note]))
            counts[is_note] += 1
            if spot:
                spot.line = parser.CurrentLineNumber
                wanted -= 1
                if not wanted:
                    raise StopIteration
            return spot

        def start(*_: object) -> None:
            nonlocal skipped
            if not skipped and (spot := meet(False)):
                entered.append((spot, [0, 0]))
            else:
                skipped += 1

        def end(*_: object) -> None:
            nonlocal skipped
            if skipped:
                skipped -= 1
            else:
                del entered[-1]

        def skip(*_: object) -> None:
            nonlocal skipped
            skipped += 1

        def note(*_: object) -> None:
            if not skipped:
                meet(True)

        parser = expat.ParserCreate()
        parser.ordered_attributes = True
        parser.StartElementHandler = start
        parser.StartDoctypeDeclHandler = skip
        parser.EndElementHandler = parser.EndDoctypeDeclHandler = end
        parser.CommentHandler = parser.ProcessingInstructionHandler = note
        with suppress(StopIteration, LookupError, ValueError, expat.ExpatError):
            if wanted:
                parser.Parse(self._data.decode(self._encoding), True)
