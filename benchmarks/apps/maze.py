"""`maze:N`: N distinct screens in a tree of fan-out six, for measuring how cost grows."""

from device.virtual.spec import Row, Screen, Spec, Text

SYLLABLES = ("ka", "lo", "mi", "ra", "tu", "ne", "so", "vi", "de", "pa")


def build(size: int = 40) -> Spec:
    def word(i: int) -> str:
        return "".join(SYLLABLES[int(digit)] for digit in f"{i:04}").title()

    def screen(i: int) -> Screen:
        rows = [Row(word(j), word(j)) for j in range(6 * i + 1, min(size, 6 * i + 7))]
        return Screen(word(i), word(i), [Text(f"All about {word(i)}"), *rows])

    return Spec("org.example.maze", "views", [screen(i) for i in range(size)])
