"""The source lines of a few nodes of one document."""

from contextlib import suppress

from pipeline.inputs.document import Document

_LAST_EXACT_LINE = 65534  # libxml2 keeps a node's line in 16 bits
_LARGEST_KEPT = 8_000_000  # bytes; a tree takes some fifteen times as many


class Spot:
    """A node whose line is wanted."""

    def __init__(self) -> None:
        self.below: dict[int, Spot] = {}  # by position among its children
        self.line: int | None = None


class Lines:
    """They come from the tree. A long document's tree is let go, and expat counts them."""

    def __init__(self, document: Document, data: bytes) -> None:
        short = len(data) < _LAST_EXACT_LINE or (
            len(data) < _LARGEST_KEPT and data.count(b"\n") < _LAST_EXACT_LINE
        )
        self._top_level = document.top_level() if short else None
        self._data = data
        self._encoding = document.root.getroottree().docinfo.encoding or "utf-8"
        self._keeps_comments = document.keeps_comments

    def find(self, top: Spot) -> None:
        """Give its line to every spot below `top`, which stands above the root."""
        if self._top_level is None:
            self._count(top)
            return
        pending = [(top, self._top_level)]
        for parent, nodes in pending:
            for position, spot in parent.below.items():
                spot.line = nodes[position].sourceline
                if spot.below:
                    pending.append((spot, nodes[position][:]))

    def _count(self, top: Spot) -> None:
        from xml.parsers import expat

        last = top
        while last.below:
            last = last.below[max(last.below)]
        entered = [top]
        positions = [0]  # of the next child, for each spot entered
        skipped = 0  # open elements that hold no spot

        def start(*_: object) -> None:
            nonlocal skipped
            if not skipped:
                spot = entered[-1].below.get(positions[-1])
                positions[-1] += 1
                if spot:
                    spot.line = parser.CurrentLineNumber
                    if spot is last:
                        raise StopIteration
                    entered.append(spot)
                    positions.append(0)
                    return
            skipped += 1

        def end(*_: object) -> None:
            nonlocal skipped
            if skipped:
                skipped -= 1
            else:
                del entered[-1], positions[-1]

        def skip(*_: object) -> None:
            nonlocal skipped
            skipped += 1

        def leaf(*_: object) -> None:
            start()
            end()

        parser = expat.ParserCreate()
        parser.ordered_attributes = True
        parser.StartElementHandler = start
        parser.StartDoctypeDeclHandler = skip
        parser.EndElementHandler = parser.EndDoctypeDeclHandler = end
        if self._keeps_comments:
            parser.CommentHandler = parser.ProcessingInstructionHandler = leaf
        with suppress(StopIteration, LookupError, ValueError, expat.ExpatError):
            if last is not top:
                parser.Parse(self._data.decode(self._encoding), True)
