"""A toy library for a toy song format. It reads a song and writes it back, with bugs on purpose."""

import xml.etree.ElementTree as ET

KNOWN_MARKS = {"accent", "staccato"}
SHAPES = {"normal", "diamond", "cross"}


def drop_the_cover(song: ET.Element) -> None:
    for cover in song.findall("cover"):
        song.remove(cover)


def sort_the_credits(song: ET.Element) -> None:
    for credits in song.iter("credits"):
        credits[:] = sorted(credits, key=lambda credit: credit.tag)


def forget_unknown_marks(song: ET.Element) -> None:
    for marks in song.iter("marks"):
        marks[:] = [mark for mark in marks if mark.tag in KNOWN_MARKS]


def default_unknown_shapes(song: ET.Element) -> None:
    for shape in song.iter("shape"):
        shape.text = shape.text if shape.text in SHAPES else "normal"


def forget_colours(song: ET.Element) -> None:
    for note in song.iter("note"):
        note.attrib.pop("colour", None)


def drop_the_lyrics(song: ET.Element) -> None:
    for note in song.iter("note"):
        note[:] = [child for child in note if child.tag != "lyric"]


def skip_a_capo_of_zero(song: ET.Element) -> None:
    for part in song.iter("part"):
        part[:] = [child for child in part if (child.tag, child.text) != ("capo", "0")]


def cut_fonts_at_a_comma(song: ET.Element) -> None:
    for title in song.iterfind("title[@font]"):
        title.set("font", title.attrib["font"].partition(",")[0])


def number_the_first_bar(song: ET.Element) -> None:
    for bar in song.iterfind("part/bar[1]"):
        bar.attrib.setdefault("number", "1")


def write_tempos_as_floats(song: ET.Element) -> None:
    for tempo in song.iter("tempo"):
        tempo.text = str(float(tempo.text or 0))


def flatten_the_beams(song: ET.Element) -> None:
    for bar in song.iter("bar"):
        bar[:] = [note for child in bar for note in (child if child.tag == "beam" else [child])]


def use_the_old_name_for_remarks(song: ET.Element) -> None:
    for remark in song.iter("remark"):
        remark.tag = "comment"


def choke_on_free_time(song: ET.Element) -> None:
    for bar in song.iterfind(".//bar[@beats]"):
        int(bar.attrib["beats"])


def sign_the_song(song: ET.Element) -> None:
    ET.SubElement(song, "generator").text = "toy"


BUGS = [
    drop_the_cover,
    sort_the_credits,
    forget_unknown_marks,
    default_unknown_shapes,
    forget_colours,
    drop_the_lyrics,
    skip_a_capo_of_zero,
    cut_fonts_at_a_comma,
    number_the_first_bar,
    write_tempos_as_floats,
    flatten_the_beams,
    use_the_old_name_for_remarks,
    choke_on_free_time,
]


def roundtrip(data: bytes) -> bytes:
    song = ET.fromstring(data)
    for bug in BUGS:
        bug(song)
    if song.get("draft"):
        sign_the_song(song)
    ET.indent(song)
    return ET.tostring(song, encoding="unicode").encode() + b"\n"
