"""The assignment problem, which pairs siblings in any order at the least cost."""

from pipeline.align.siblings import Match


def assign(costs: list[list[int]]) -> list[Match]:
    """The (row, column) matches of least total cost that use up the shorter side.

    This is the Hungarian method by shortest augmenting paths. The libraries that have it take
    longer to import than a whole run may.
    """
    width = len(costs[0])
    if len(costs) > width:
        flipped = assign([list(column) for column in zip(*costs, strict=True)])
        return sorted((row, column) for column, row in flipped)
    owner = [-1] * width
    price = [0] * width
    waiting = []
    for row, line in enumerate(costs):
        column = line.index(min(line))
        if owner[column] < 0:
            owner[column] = row
        else:
            waiting.append(row)
    for row in waiting:
        _augment(costs, row, owner, price)
    return sorted((row, column) for column, row in enumerate(owner) if row >= 0)


def _augment(costs: list[list[int]], row: int, owner: list[int], price: list[int]) -> None:
    """Give `row` a column. Invariant: each owner has its cheapest column, prices included."""
    distance = [cost + extra for cost, extra in zip(costs[row], price, strict=True)]
    before = [-1] * len(owner)
    unreached = list(range(len(owner)))
    reached = []
    while True:
        column = min(unreached, key=lambda each: (distance[each], owner[each] >= 0))
        if owner[column] < 0:
            break
        unreached.remove(column)
        reached.append(column)
        line = costs[owner[column]]
        base = distance[column] - line[column] - price[column]
        for other in unreached:
            if (through := base + line[other] + price[other]) < distance[other]:
                distance[other], before[other] = through, column
    for passed in reached:
        price[passed] += distance[column] - distance[passed]
    while before[column] >= 0:
        owner[column] = owner[before[column]]
        column = before[column]
    owner[column] = row
