"""Random pairs: what is planted is found, nothing is missed, and the account is the simplest."""

import copy
import itertools
import random
import re
import xml.etree.ElementTree as ET
from collections import Counter

import pytest

import pipeline
from pipeline.align import occurrences, pair_facts
from pipeline.align.assignment import assign
from pipeline.align.ordered import longest_in_order
from tests.trees import Node, least_difference, random_tree


class Site:
    """An element to damage. Each defect returns the id that it causes, or None if it cannot."""

    def __init__(self, node, parent, above, root):
        self.node, self.parent, self.above, self.root = node, parent, above, root
        self.position = next(n for n, child in enumerate(parent.children) if child is node)
        self.following = parent.children[self.position + 1 : self.position + 2]
        self.place = f"{parent.tag}/{node.tag}"

    def replace(self, *nodes):
        self.parent.children[self.position : self.position + 1] = nodes

    def drop(self):
        self.replace()
        return f"drop:{self.place}"

    def add(self):
        self.replace(Node("new", children=[Node("a")]), self.node)
        return f"add:{self.parent.tag}/new"

    def edit(self, kind, change):
        if not self.node.text:
            return None
        self.node.text = change(self.node.text)
        return f"{kind}:{self.place}"

    def value(self):
        return self.edit("value", lambda text: text + "!")

    def respell(self):
        return self.edit("respell", lambda text: text + ".0")

    def blanks(self):
        return self.edit("blanks", lambda text: text + " ")

    def strip(self):
        return self.node.attributes.pop("x", None) and f"drop:{self.place}@x"

    def stamp(self):
        self.node.attributes["z"] = "1"
        return f"add:{self.place}@z"

    def rename(self):
        self.node.tag = "renamed"
        return f"rename:{self.place}"

    def namespace(self):
        self.node.attributes["xmlns"] = "urn:other"
        return f"rename:{self.place}"

    def to_child(self):
        if "y" not in self.node.attributes or self.node.text:
            return None
        self.node.children.append(Node("y", text=self.node.attributes.pop("y")))
        return f"rename:{self.place}@y"

    def wrap(self):
        self.replace(Node("box", children=[self.node]))
        return f"wrap:{self.parent.tag}/box"

    def unwrap(self):
        if not self.node.children:
            return None
        self.replace(*self.node.children)
        return f"unwrap:{self.place}"

    def move(self):
        self.replace()
        self.root.children[-1].children.append(self.node)
        return f"move:{self.place}"

    def hoist(self):
        if "y" not in self.node.attributes or "y" in self.parent.attributes:
            return None
        self.parent.attributes["y"] = self.node.attributes.pop("y")
        return f"move:{self.place}@y"

    def swap(self, namesakes):
        if not self.following or (self.following[0].tag == self.node.tag) != namesakes:
            return None
        self.parent.children[self.position : self.position + 2] = [*self.following, self.node]
        return f"shuffle:{self.place}" if namesakes else f"reorder:{self.above}/{self.parent.tag}"

    def shuffle(self):
        return self.swap(namesakes=True)

    def reorder(self):
        return self.swap(namesakes=False)


DEFECTS = [
    *("drop", "add", "value", "respell", "blanks", "strip", "stamp", "rename", "namespace"),
    *("to_child", "wrap", "unwrap", "move", "hoist", "shuffle", "reorder"),
]


def planted_pair(rng, defects):
    """Two trees, and the counts of the causes planted in subtrees that do not hold one another."""
    serial = itertools.count(10**6)
    before = random_tree(rng, rng.randint(1, 5), lambda: str(next(serial)), width=3)
    before = Node("root", children=[before, Node("attic")])
    for node, _ in before.walk():
        node.attributes |= {"id": f"n{next(serial)}", "key": f"k{next(serial)}"}
    after = copy.deepcopy(before)
    parents = {id(node): parent for node, parent in after.walk()}
    sites = [node for node, parent in after.children[0].walk() if parent]
    rng.shuffle(sites)
    used, planted = set(), Counter()
    for node in sites[:8]:
        parent = parents[id(node)]
        if id(node) in used:
            continue
        site = Site(node, parent, parents[id(parent)].tag, after)
        touched = {id(each) for near in [node, *site.following] for each, _ in near.walk()}
        defect = rng.choice(defects)
        # Two changes in the order of one parent's children are one cause.
        if touched & used or (defect in ("shuffle", "reorder") and id(parent) in used):
            continue
        if cause := getattr(site, defect)():
            planted[cause] += 1
            used |= touched
            while parent:
                used.add(id(parent))
                parent = parents[id(parent)]
    return before, after, planted


def assert_found(before, after, planted):
    documents = before.xml().encode(), after.xml().encode()
    causes = pipeline.diff(*documents)
    assert {cause["id"]: cause["count"] for cause in causes} == planted, documents
    assert Counter(each.cause for each in occurrences(*documents)) == planted
    assert_tags_add_up(before, after)


def assert_tags_add_up(before, after):
    facts = pair_facts(before.xml().encode(), after.xml().encode())
    assert facts["missing"] == before.tags() - after.tags()
    assert facts["added"] == after.tags() - before.tags()
    assert facts["names"] == sorted(after.tags())


@pytest.mark.parametrize("defect", DEFECTS)
def test_each_defect_is_found_alone(defect):
    rng = random.Random(defect)
    pairs = [planted_pair(rng, [defect]) for _ in range(20)]
    assert any(planted for _, _, planted in pairs)
    for pair in pairs:
        assert_found(*pair)


@pytest.mark.parametrize("seed", range(6))
def test_defects_are_found_together(seed):
    rng = random.Random(seed)
    for _ in range(40):
        assert_found(*planted_pair(rng, DEFECTS))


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


@pytest.mark.parametrize("seed", range(4))
def test_every_tag_is_accounted_for_among_near_twins(seed):
    rng = random.Random(seed)
    for _ in range(100):
        before = random_tree(rng, rng.randint(1, 3), lambda: rng.choice("pqr"), tags="abx")
        after = copy.deepcopy(before)
        scramble(rng, after, lambda: rng.choice("pqr"))
        assert_tags_add_up(before, after)
        assert bool(pipeline.diff(before.xml().encode(), after.xml().encode())) == (before != after)


@pytest.mark.parametrize("seed", range(4))
def test_a_shuffle_is_the_simplest_account_and_explains_something_away(seed):
    rng = random.Random(seed)
    shuffles = 0
    for _ in range(100):
        before, after = (
            Node(
                "r",
                children=[
                    Node("a", {"x": rng.choice("pq"), "y": rng.choice("pqr")}) for _ in range(4)
                ],
            )
            for _ in range(2)
        )
        found = {
            c["id"]: c["count"] for c in pipeline.diff(before.xml().encode(), after.xml().encode())
        }
        in_order = Counter(
            f"value:r/a@{name}"
            for old, new in zip(before.children, after.children, strict=True)
            for name in "xy"
            if old.attributes[name] != new.attributes[name]
        )
        if found.pop("shuffle:r/a", None):
            shuffles += 1
            assert in_order.keys() - found.keys()
            assert sum(found.values()) == least_difference(before, after) < in_order.total()
        else:
            assert found == in_order
    assert shuffles


def normal_form(document):
    """What is left of a document once all that is ignored is taken out, by another parser."""
    builder = ET.TreeBuilder(insert_comments=True, insert_pis=True)
    root = ET.fromstring(document, ET.XMLParser(target=builder))

    def parts(element):
        texts, children, notes = [element.text or ""], [], []
        for child in element:
            if isinstance(child.tag, str):
                children.append(child)
                texts.append("")
            else:
                notes.append((child.tag.__name__, child.text))
            texts[-1] += child.tail or ""
        return texts, children, sorted(notes)

    def holds_text(element):
        return bool("".join(parts(element)[0]).strip())

    elements = [each for each in root.iter() if isinstance(each.tag, str)]
    mixed = {each.tag for each in elements if parts(each)[1] and holds_text(each)}

    def normal(element, preserve):
        texts, children, notes = parts(element)
        space = element.get("{http://www.w3.org/XML/1998/namespace}space")
        preserve = space == "preserve" or (preserve and space != "default")
        if not (preserve or element.tag in mixed or holds_text(element)):
            texts = [Layout(text) for text in texts]
        return element.tag, element.attrib, texts, notes, [normal(c, preserve) for c in children]

    return normal(root, False)


class Layout(str):
    __slots__ = ()
    __hash__ = None

    def __eq__(self, other):
        both = self + other
        return not both.strip() and ("\n" in both or bool(self) == bool(other))


def wild_tokens(rng, depth):
    """A document as tokens, with namespaces, mixed content, blanks and notes."""
    tag = rng.choice(["a", "b", "p:a", "q:b"])
    extras = ["", "", ' x="1"', ' p:x="1"', ' xmlns="u"', ' xmlns:p="v"', ' xml:space="preserve"']
    tokens = [f"<{tag}", rng.choice(extras), ">"]
    for _ in range(rng.randint(0, 3)):
        tokens.append(rng.choice(FILLERS[: rng.choice([3, 3, len(FILLERS)])]))
        if depth:
            tokens += wild_tokens(rng, depth - 1)
    return [*tokens, rng.choice(FILLERS[:4]), f"</{tag}>"]


FILLERS = [
    "",
    "\n",
    "\n  ",
    " ",
    "t",
    " t",
    "<!--c-->",
    "<?i d?>",
    "<![CDATA[t]]>",
    "<a/>",
    "<p:a/>",
]


@pytest.mark.parametrize("seed", range(6))
def test_documents_have_no_cause_just_when_their_normal_forms_are_equal(seed):
    rng = random.Random(seed)
    outcomes = Counter()
    for _ in range(250):
        tokens = wild_tokens(rng, rng.randint(0, 2))
        edited = tokens.copy()
        for _ in range(rng.randint(1, 2)):
            n = rng.randrange(len(edited))
            if n and edited[n - 1][-1:] != ">" and re.fullmatch("<[apqb:]+", edited[n - 1]):
                edited[n] = rng.choice(["", ' x="2"', ' q:x="1"', ' xmlns="v"', ' xmlns:q="u"'])
            elif edited[n] in FILLERS:
                edited[n] = rng.choice(FILLERS)
        start = '<r xmlns:p="u" xmlns:q="v">'
        expected, actual = (f"{start}{''.join(each)}</r>" for each in (tokens, edited))
        if rng.random() < 0.3:
            actual = actual.replace("p:", "n:").replace(":p=", ":n=")
        causes = pipeline.diff(expected.encode(), actual.encode())
        assert (not causes) == (normal_form(expected) == normal_form(actual)), (expected, actual)
        outcomes[bool(causes)] += expected != actual
    assert min(outcomes[True], outcomes[False]) > 20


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
