"""Generated dumps, in shapes unlike the real corpora."""

import random
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

Pair = tuple[str, str]
SIBLINGS = 50_000


def write_dump(corpus: Path, pairs: Iterable[Pair]) -> Path:
    (corpus / "dump").mkdir()
    for number, pair in enumerate(pairs):
        for side, text in zip(("expected", "actual"), pair, strict=True):
            (corpus / "dump" / f"set{number % 7}__{number}.xml.{side}.xml").write_text(text)
    return corpus


def multiplied(source: Path, corpus: Path, times: int) -> Path:
    """Copies of a corpus, each with another attribute on every root, so that none is shared."""
    (corpus / "dump").mkdir()
    (corpus / "data").mkdir()
    shutil.copy(source / "data" / "api.features.xml", corpus / "data")
    for copy in range(times):
        shutil.copytree(source / "data", corpus / "data" / f"copy{copy}")
        for path in (source / "dump").iterdir():
            data = path.read_bytes()
            if path.suffix == ".xml":
                root = b"<" + data[data.rindex(b"</") + 2 : data.rindex(b">")]
                data = data.replace(root, root + b' copy="%d"' % copy, 1)
            (corpus / "dump" / f"copy{copy}__{path.name}").write_bytes(data)
    return corpus


def _word(rng: random.Random) -> str:
    return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(3, 9)))


def _damaged(rng: random.Random, parts: list[str], old: str, new: str, share: float) -> Pair:
    """Some parts are changed, and a tenth as many are dropped."""
    kept = [part for part in parts if rng.random() > share / 10]
    return "".join(parts), "".join(
        part.replace(old, new) if rng.random() < share else part for part in kept
    )


def _rooted(pair: Pair, start: str = "<root>", end: str = "</root>") -> Pair:
    return start + pair[0] + end, start + pair[1] + end


def deep(rng: random.Random) -> Pair:
    chains = [
        "".join(f'<level n="{n}"><label>{_word(rng)}</label>' for n in range(900))
        + "<end/>"
        + "</level>" * 900
        for _ in range(4)
    ]
    return _rooted(_damaged(rng, chains, "<end/>", "", 0.5))


def wide(rng: random.Random) -> Pair:
    rows = [f'<row id="{n}" kind="{rng.choice("abc")}">{_word(rng)}</row>\n' for n in range(5000)]
    return _rooted(_damaged(rng, rows, " kind=", " sort=", 0.1))


def mixed_content(rng: random.Random) -> Pair:
    def phrase() -> str:
        tag = rng.choice(["em", "b", "code"])
        return f"{_word(rng)} {_word(rng)} <{tag}>{_word(rng)}</{tag}> "

    paragraphs = [f"<p>{''.join(phrase() for _ in range(6))}</p>\n" for _ in range(700)]
    return _rooted(_damaged(rng, paragraphs, "</em> ", "</em>", 0.1))


def namespaces(rng: random.Random) -> Pair:
    shapes = [
        f'<s:g><s:path l:href="#{_word(rng)}" fill="red"/><s:title>{_word(rng)}</s:title></s:g>\n'
        for _ in range(1700)
    ]
    start = '<s:svg xmlns:s="urn:shapes" xmlns:l="urn:links">'
    expected, actual = _rooted(_damaged(rng, shapes, ' fill="red"', "", 0.1), start, "</s:svg>")
    return expected, actual.replace("<s:", "<ns0:").replace("</s:", "</ns0:").replace(
        "xmlns:s=", "xmlns:ns0="
    )


def little_repetition(rng: random.Random) -> Pair:
    def record() -> str:
        fields = "".join(
            f'<f{n} v="{rng.random():.6f}">{_word(rng)}</f{n}>' for n in rng.sample(range(40), 8)
        )
        return f'<record key="{_word(rng)}" seen="1">{fields}</record>'

    groups = [f"<group>{''.join(record() for _ in range(10))}</group>\n" for _ in range(55)]
    return _rooted(_damaged(rng, groups, ' seen="1"', "", 0.7))


def measurements(rng: random.Random) -> Pair:
    """6,000 records in which every number is rounded."""
    points = [
        (rng.uniform(-80, 80), rng.uniform(-170, 170), rng.uniform(0, 3000), tick)
        for tick in range(6000)
    ]
    expected, actual = (
        "".join(
            f'<point lat="{lat:.{places}f}" lon="{lon:.{places}f}">\n'
            f"  <height>{height:.{places - 4}f}</height>\n"
            f"  <time>2020-05-01T0{tick // 3600}:{tick // 60 % 60:02}:{tick % 60:02}Z</time>\n"
            "</point>\n"
            for lat, lon, height, tick in points
        )
        for places in (9, 5)
    )
    return _rooted((expected, actual), "<root><track>\n", "</track></root>")


def small(rng: random.Random) -> Pair:
    items = [f'<item code="{_word(rng)}"><name>{_word(rng)}</name></item>' for _ in range(4)]
    return _rooted(("".join(items), "".join(items[:3]).replace(" code=", " id=", 1)))


def huge(rng: random.Random) -> Pair:
    """100 MB a document."""
    sections = [f"<section>{little_repetition(rng)[0]}</section>" for _ in range(605)]
    return _rooted(_damaged(rng, sections, ' seen="1"', "", 0.3))


SHAPES: dict[str, Callable[[random.Random], Pair]] = {
    each.__name__.replace("_", " "): each
    for each in (deep, wide, mixed_content, namespaces, little_repetition)
}


def sibling_cases(rng: random.Random) -> dict[str, Pair]:
    rows = [f'<row id="{n}" x="1"><a>{_word(rng)}</a><b>{n % 9}</b></row>' for n in range(SIBLINGS)]
    stripped = [row.replace(' x="1"', "") for row in rows]
    same = ["<row><a>1</a></row>"] * SIBLINGS
    numbers = [f"<n>{n}</n>" for n in range(SIBLINGS + 1)]
    cases = {
        "all slightly changed": (rows, stripped),
        "all with another value": (numbers[:-1], [f"<n>{n}.5</n>" for n in range(SIBLINGS)]),
        "all counted from 1, not 0": (numbers[:-1], numbers[1:]),
        "shuffled": (rows, rng.sample(rows, SIBLINGS)),
        "shuffled and changed": (rows, rng.sample(stripped, SIBLINGS)),
        "changed, and a tenth dropped": (rows, [row for row in stripped if rng.random() > 0.1]),
        "identical, and one dropped": (same, same[1:]),
    }
    return {name: _rooted(("".join(old), "".join(new))) for name, (old, new) in cases.items()}
