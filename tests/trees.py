"""Small random trees, and a search of every way to pair their siblings."""

import itertools
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Node:
    tag: str
    attributes: dict = field(default_factory=dict)
    text: str = ""
    children: list = field(default_factory=list)

    def xml(self):
        attributes = "".join(f' {name}="{value}"' for name, value in self.attributes.items())
        inner = self.text + "".join(child.xml() for child in self.children)
        return f"<{self.tag}{attributes}>{inner}</{self.tag}>"

    def walk(self, parent=None):
        yield self, parent
        for child in self.children:
            yield from child.walk(self)

    def weight(self):
        return sum(1 + len(node.attributes) + bool(node.text) for node, _ in self.walk())

    def tags(self):
        return Counter(node.tag for node, _ in self.walk())


def random_tree(rng, depth, value, tags="ab", width=4):
    attributes = {name: value() for name in "xy" if rng.random() < 0.4}
    node = Node(rng.choice(tags), attributes)
    if depth and rng.random() < 0.85:
        node.children = [
            random_tree(rng, depth - 1, value, tags, width) for _ in range(rng.randint(1, width))
        ]
    elif rng.random() < 0.8:
        node.text = value()
    return node


def pairings(before, after):
    """Every way to pair siblings of one name as far as their counts allow."""
    choices = []
    for tag in sorted({node.tag for node in before}):
        left = [i for i, node in enumerate(before) if node.tag == tag]
        right = [j for j, node in enumerate(after) if node.tag == tag]
        size = min(len(left), len(right))
        choices.append(
            [
                list(zip(some, others, strict=True))
                for some in itertools.combinations(left, size)
                for others in itertools.permutations(right, size)
            ]
        )
    for choice in itertools.product(*choices):
        yield sorted(itertools.chain(*choice))


def least_difference(before, after):
    """The fewest differing nodes, under any pairing."""
    names = before.attributes.keys() | after.attributes.keys()
    own = sum(before.attributes.get(name) != after.attributes.get(name) for name in names)
    own += before.text != after.text
    saved = {
        (i, j): old.weight() + new.weight() - least_difference(old, new)
        for i, old in enumerate(before.children)
        for j, new in enumerate(after.children)
        if old.tag == new.tag
    }
    apart = sum(node.weight() for node in before.children + after.children)
    best = max(sum(map(saved.get, pairs)) for pairs in pairings(before.children, after.children))
    return own + apart - best
