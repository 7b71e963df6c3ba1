"""Seeded bugs planted in made-up catalogues: with no condition behind them, or with a known one."""

import random
from copy import deepcopy

from lxml import etree

from pipeline.evidence.conditions import meets
from pipeline.tasks.evidence import explained
from pipeline.tasks.reading import Reading
from tests.projects import REPORT

PER_DUMP = (
    25  # bugs. Each strikes an attribute of its own, so one dump and one pass serve them all.
)
WORDS = ["red", "green", "Blue", "pale red", "red,blue", "grün", "urn:a:b", "urn:c", "x-ray", "0"]
PARTS = ["title", "price", "note", "photo"]


def catalogue(rng, number):
    """Files differ in size and habits, and are full of identifiers and coordinates."""
    root = etree.Element("shop", id=f"S{number}", version=rng.choice("123"))
    habit = rng.uniform(0.2, 0.8)
    for aisle_number in range(rng.randint(1, 4)):
        aisle = etree.SubElement(root, rng.choice(["aisle", "cellar"]), number=str(aisle_number))
        aisle.set("id", f"A{rng.randrange(40)}")
        only = rng.choice([None, None, "1", "2"])
        for _ in range(rng.randint(1, 3)):
            if rng.random() < 0.25:
                etree.SubElement(aisle, "door")
            shelf = etree.SubElement(aisle, "shelf", y=f"{rng.uniform(0, 99):.2f}")
            if rng.random() < 0.3:
                shelf.set("side", rng.choice(["left", "right"]))
            for _ in range(rng.randint(1, 3)):
                if rng.random() < 0.15:
                    etree.SubElement(shelf, "sign")
                item = etree.SubElement(shelf, "item", size=only or rng.choice("123"))
                item.set("x", f"{rng.uniform(-30, 70):.1f}")
                item.set("tint", rng.choice(WORDS))
                for name in rng.sample(PARTS, sum(rng.random() < habit for _ in PARTS)):
                    part = etree.SubElement(item, name)
                    part.text = rng.choice(WORDS)
                    if name == "photo" and rng.random() < 0.5:
                        etree.SubElement(part, "credit")
    return root


def planted(project, seed, strikes):
    """Each bug's explanation and the items that it struck, and all the items.

    A bug is a function from a catalogue to the items that it strikes. The first drops their
    size, and each of the others adds an attribute.
    """
    rng = random.Random(seed)
    roots = [catalogue(rng, number) for number in range(rng.randint(12, 30))]
    struck = [{item for root in roots for item in bug(root)} for bug in strikes]
    for number, root in enumerate(roots):
        expected, actual = deepcopy(root), deepcopy(root)
        for item, written in zip(root.iter("item"), actual.iter("item"), strict=True):
            added = [n for n, items in enumerate(struck) if n and item in items]
            written.attrib.update({f"b{n}": "1" for n in added})
            if item in struck[0]:
                del written.attrib["size"]
        project.pair(
            f"{number}.xml", etree.tostring(expected), etree.tostring(actual), f"dump{seed}"
        )
    project.run("classify", f"dump{seed}")
    names = ["drop:shelf/item@size", *[f"add:shelf/item@b{n}" for n in range(1, len(strikes))]]
    told = explained(Reading.saved(project.folder / REPORT), names, project.folder / "cache")
    items = [item for root in roots for item in root.iter("item")]
    return [(told[name], hits) for name, hits in zip(names, struck, strict=True)], items


def at_random(rng):
    """Strikes single items, whole shelves, aisles or files, or each file at a rate of its own."""
    rate = rng.choice([0.02, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9])
    unit = rng.choice([".//item", ".//item", ".//shelf", "*", ".", None])

    def bug(root):
        own = rate if unit else rng.choice([0, 0, 0.2, 0.95])
        units = [each for each in root.iterfind(unit or ".//item") if rng.random() < own]
        return [item for each in units for item in each.iter("item")]

    return bug


def a_condition(rng):
    """In XPath, so that the truth owes nothing to the code under test."""
    one, other = rng.sample(PARTS, 2)
    return rng.choice([
        f"{one}",
        f"not({one})",
        "photo/credit",
        "not(*)",
        f"@size = {rng.randint(1, 3)}",
        f"@size != {rng.randint(1, 3)}",
        f"@tint = '{rng.choice(WORDS)}'",
        f"contains(@tint, '{rng.choice(' ,-')}')",
        f"starts-with(@tint, '{rng.choice(['urn:', 'red', 'gr'])}')",
        f"starts-with({one}, 'urn:')",
        "@x < 0",
        f"@x >= {rng.randint(10, 50)}",
        f"{one}/following-sibling::{other}",
        "preceding-sibling::sign",
        "../preceding-sibling::door",
        "../sign",
        "not(preceding-sibling::*)",
        "not(following-sibling::*)",
        "preceding-sibling::item",
        "ancestor::cellar",
        "../@side",
        "../@side = 'left'",
        f"{one} and @size = {rng.randint(1, 3)}",
    ])  # fmt: skip


def test_luck_is_not_a_trigger(project):
    wrong = []
    for seed in range(200 // PER_DUMP):
        rng = random.Random(seed)
        results, _ = planted(project, seed, [at_random(rng) for _ in range(PER_DUMP)])
        assert sum(told["sites_hit"] == len(hits) > 0 for told, hits in results) > 0.7 * PER_DUMP
        wrong += [
            told["triggers"][0]["text"] for told, _ in results if told["finding"] == "conditional"
        ]
    print(len(wrong), "of 200:", wrong)
    assert len(wrong) <= 4


def test_a_planted_condition_is_found(project):
    missed = []
    for seed in range(100, 100 + 100 // PER_DUMP):
        rng = random.Random(seed)
        paths = [f"//aisle[not(.//item[@size != {rng.randint(1, 2)}])]//item"]
        paths += [f"//item[{a_condition(rng)}]" for _ in range(1, PER_DUMP)]
        results, items = planted(project, seed, [etree.XPath(path) for path in paths])
        for path, (told, hits) in zip(paths, results, strict=True):
            attribute = told["cause"].partition("@")[2]
            met = [
                {item for item in items if meets(first["conditions"], item, attribute)}
                for first in told["triggers"][:1]
            ]
            if met != [hits]:
                missed.append((path, len(hits), [each["text"] for each in told["triggers"]]))
    print(len(missed), "of 100:", *missed, sep="\n")
    assert len(missed) <= 10
