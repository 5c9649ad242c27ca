from schemas.route_cost import BACK, LAUNCH, move_cost


def test_routes_are_ranked_by_their_time_and_then_by_what_they_change():
    ranked = [
        BACK,
        move_cost(),
        move_cost(doubts=5),
        2 * move_cost(),
        move_cost(scrolls=1),
        move_cost(fields=1),
        LAUNCH + 10 * move_cost(),
        move_cost(chooses=True),
        move_cost(signed_in=True),
    ]
    assert ranked == sorted(set(ranked))
