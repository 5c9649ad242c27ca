import random
from itertools import pairwise

import pytest

from tapatlas.report.layout import lay_out


def random_trees(seed, size, roots=1):
    rng, children = random.Random(seed), {}
    for page in range(roots, size):
        parent = int(page * rng.random() ** (1 + seed % 3))
        children.setdefault(str(parent), []).append(str(page))
    return [str(root) for root in range(roots)], children


def test_a_small_map_has_one_row_for_each_depth_and_parents_over_their_children():
    places = lay_out(["a"], {"a": ["b", "c", "d"], "b": ["e", "f"], "d": ["g"]})
    assert {page: (place.column, place.row) for page, place in places.items()} == {
        "a": (1.5, 0), "b": (0.5, 1), "c": (1.5, 1), "d": (2.5, 1), "e": (0, 2), "f": (1, 2), "g": (2.5, 2),
    }  # fmt: skip


@pytest.mark.parametrize(("seed", "size", "roots"), [(0, 60, 1), (1, 300, 1), (2, 300, 4), (3, 1000, 1), (5, 500, 90)])
def test_no_page_covers_another_and_no_gutter_runs_through_one(seed, size, roots):
    tops, children = random_trees(seed, size, roots)
    places = lay_out(tops, children)
    assert len(places) == size
    rows = {}
    for place in places.values():
        rows.setdefault(place.row, []).append(place.column)
    assert all(b - a > 0.999 for columns in rows.values() for a, b in pairwise(sorted(columns)))
    assert min(map(min, rows.values())) > -0.001
    for parent, below in children.items():
        for place in map(places.get, below):
            passed = range(places[parent].row + 1, place.row)
            assert place.row > places[parent].row
            assert bool(passed) == (place.gutter is not None)
            assert all(abs(column - place.gutter) > 0.5 for row in passed for column in rows[row])


def test_a_menu_of_a_thousand_rows_is_not_one_endless_line():
    places = lay_out(["menu"], {"menu": [str(row) for row in range(1000)]}).values()
    assert max(place.column for place in places) < 90
    assert max(place.row for place in places) < 20


def test_a_chain_deeper_than_the_stack():
    places = lay_out(["0"], {str(page): [str(page + 1)] for page in range(1200)})
    assert (places["1200"].column, places["1200"].row) == (0, 1200)
