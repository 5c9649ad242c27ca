"""What each step of a route through an app costs. The crawler, the generator and the executor all plan with these.

Costs are whole numbers, so that equal routes tie exactly. They follow the time that a step takes on a phone, but
a step that changes the app's state costs more than its time.
"""

TAP = 1_000
BACK = 600
SCROLL = 1_500  # each swipe that brings a control into view
LINK = 1_500  # opening a deep link or an address
TYPING = 3_000  # each field
LAUNCH = 8_000
CHOICE = 30_000  # a tap that may change a setting
SETUP = 40_000  # signing in, or running the set-up scenario
LAST_RESORT = 100_000_000  # a step that may not lead there again, for a planner that cannot check and try another
_DOUBT = 100


def move_cost(
    *, taps: int = 1, scrolls: int = 0, fields: int = 0, chooses: bool = False, signed_in: bool = False, doubts: int = 0
) -> int:
    """Return the cost of one move between two pages.

    `fields` are typed into first. `signed_in` says that the move may need a sign-in. `doubts` counts the reasons to
    prefer an otherwise equal move, such as a control without words or a move that was only inferred.
    """
    return TAP * taps + SCROLL * scrolls + TYPING * fields + CHOICE * chooses + SETUP * signed_in + _DOUBT * doubts
