import copy
import itertools
import random
from collections import Counter

import pytest

import pipeline
from pipeline.align.alignment import Alignment
from pipeline.align.assignment import assign, longest_in_order
from pipeline.align.difference import cost
from tests.trees import Node, least_difference, random_tree


def plant(rng, root):
    """Damage subtrees that do not contain one another. Returns the causes' counts."""
    parents = {id(node): parent for node, parent in root.walk()}
    sites = [node for node, parent in root.walk() if parent]
    rng.shuffle(sites)
    used, planted = set(), Counter()
    for node in sites[: rng.randint(1, 6)]:
        parent = parents[id(node)]
        position = next(n for n, child in enumerate(parent.children) if child is node)
        neighbours = parent.children[position : position + 2]
        touched = {id(each) for neighbour in neighbours for each, _ in neighbour.walk()}
        if touched & used:
            continue
        place = f"{parent.tag}/{node.tag}"
        defect = rng.choice(["drop", "add", "text", "strip", "stamp", "change", "swap"])
        if defect == "drop":
            del parent.children[position]
            planted[f"drop:{place}"] += 1
        elif defect == "add":
            parent.children.insert(position, Node("new", children=[Node("a")]))
            planted[f"add:{parent.tag}/new"] += 1
        elif defect == "text" and node.text:
            node.text += "!"
            planted[f"value:{place}"] += 1
        elif defect == "strip" and node.attributes.pop("x", None):
            planted[f"drop:{place}@x"] += 1
        elif defect == "stamp":
            node.attributes["z"] = "1"
            planted[f"add:{place}@z"] += 1
        elif defect == "change" and "y" in node.attributes:
            node.attributes["y"] += "!"
            planted[f"value:{place}@y"] += 1
        elif defect == "swap" and len(neighbours) == 2 and id(parent) not in used:
            parent.children[position : position + 2] = neighbours[::-1]
            above = parents[id(parent)]
            planted[f"reorder:{above.tag if above else ''}/{parent.tag}"] += 1
        used |= touched
        while parent:
            used.add(id(parent))
            parent = parents[id(parent)]
    return planted


def scramble(rng, root, value):
    for _ in range(rng.randint(1, 5)):
        node, _ = rng.choice(list(root.walk()))
        move = rng.randrange(5)
        if move == 0:
            rng.shuffle(node.children)
        elif move == 1 and node.children:
            node.children.pop(rng.randrange(len(node.children)))
        elif move == 2 and 0 < len(node.children) < 5:
            node.children.insert(rng.randrange(len(node.children)), random_tree(rng, 0, value))
        elif move == 3:
            node.attributes[rng.choice("xy")] = value()
        elif not node.children:
            node.text = value()


def assert_conserved(causes, before, after):
    tags = before.tags()
    for cause in causes:
        (tags.subtract if cause["id"].startswith("drop:") else tags.update)(cause["elements"])
    assert tags == after.tags()


@pytest.mark.parametrize("seed", range(8))
def test_planted_defects_are_found_exactly(seed):
    rng = random.Random(seed)
    serial = itertools.count()
    for _ in range(40):
        before = random_tree(rng, rng.randint(1, 6), lambda: f"v{next(serial)}", width=3)
        for node, _ in before.walk():
            node.attributes["id"] = f"n{next(serial)}"
        after = copy.deepcopy(before)
        planted = plant(rng, after)
        causes = pipeline.diff(before.xml().encode(), after.xml().encode())
        assert {cause["id"]: cause["count"] for cause in causes} == planted
        assert_conserved(causes, before, after)


@pytest.mark.parametrize("seed", range(8))
def test_the_account_is_the_simplest_even_among_near_twins(seed):
    rng = random.Random(seed)

    def value():
        return rng.choice("pqr")

    for _ in range(60):
        before = random_tree(rng, rng.randint(1, 3), value)
        after = copy.deepcopy(before)
        scramble(rng, after, value)
        documents = before.xml().encode(), after.xml().encode()
        nodes, crosses = least_difference(before, after)
        assert cost(Alignment(*documents, pipeline.Sameness()).difference) == 2 * nodes, documents
        causes = pipeline.diff(*documents)
        assert any(cause["id"] == f"reorder:/{before.tag}" for cause in causes) == crosses
        assert_conserved(causes, before, after)


def test_assignment_is_optimal():
    rng = random.Random(0)
    for _ in range(200):
        rows, columns = rng.randint(1, 5), rng.randint(1, 5)
        costs = [[rng.randint(-4, 4) for _ in range(columns)] for _ in range(rows)]
        size = min(rows, columns)
        least = min(
            sum(costs[row][column] for row, column in zip(some, others, strict=True))
            for some in itertools.combinations(range(rows), size)
            for others in itertools.permutations(range(columns), size)
        )
        pairs = assign(costs)
        assert len({column for _, column in pairs}) == size
        assert sum(costs[row][column] for row, column in pairs) == least


def test_longest_run_skips_the_stray_pair():
    assert longest_in_order([(0, 0), (1, 9), (2, 1), (3, 2)]) == [(0, 0), (2, 1), (3, 2)]
