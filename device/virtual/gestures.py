"""How far a swipe moves a list."""

_MIN_FLING, _MAX_FLING = 131.0, 21_000.0  # Android's 50 and 8,000 dp a second, in pixels at 420 dpi
_SPEED, _COAST, _POWER = 2000.0, 640.0, 1.74  # at that speed a list coasts so far; the distance grows by that power


def travel(distance: int, seconds: float, stops: bool) -> int:
    """Return the finger's distance, plus the list's coasting unless the finger `stops` before it lifts."""
    speed = min(_MAX_FLING, abs(distance) / max(seconds, 0.01))
    coast = 0 if stops or speed < _MIN_FLING else round(_COAST * (speed / _SPEED) ** _POWER)
    return distance + (coast if distance > 0 else -coast)
