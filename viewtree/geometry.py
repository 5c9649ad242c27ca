"""Points and boxes in screen pixels."""

from typing import NamedTuple

Point = tuple[int, int]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def __str__(self) -> str:
        return f"[{self.left},{self.top}][{self.right},{self.bottom}]"

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if right > left and bottom > top else 0

    @property
    def center(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def clip(self, other: "Box") -> "Box":
        left, top, right, bottom = other
        if left <= self.left and top <= self.top and self.right <= right and self.bottom <= bottom:
            return self
        return Box(max(self.left, left), max(self.top, top), min(self.right, right), min(self.bottom, bottom))

    def at(self, across: float, down: float) -> Point:
        """The point at these fractions of the width and the height."""
        left, top, right, bottom = self
        return left + int((right - left) * across), top + int((bottom - top) * down)


NOWHERE = Box(0, 0, 0, 0)
