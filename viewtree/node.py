"""One node of a view tree, the same for every dialect of XML."""

from collections.abc import Iterator

from viewtree.geometry import Box


class Node:
    """`attrs` holds every attribute as written; the common ones are also fields, stripped."""

    __slots__ = ("attrs", "box", "children", "cls", "desc", "hint", "last", "order", "package", "parent", "rid", "text")

    def __init__(self, attrs: dict[str, str], cls: str, box: Box, parent: "Node | None", order: int) -> None:
        self.attrs, self.cls, self.box, self.parent = attrs, cls, box, parent
        self.text = attrs.get("text", "").strip()
        self.desc = attrs.get("content-desc", "").strip()
        self.hint = attrs.get("hint", "").strip()
        self.rid = attrs.get("resource-id", "")
        self.package: str = attrs.get("package") or (parent.package if parent else "")
        self.children: list[Node] = []
        self.order = order  # its place in the document
        self.last = order  # that of its last descendant

    def __repr__(self) -> str:
        return f"<{self.short_class} {self.text or self.desc or self.short_id!r} {self.box}>"

    def has(self, flag: str) -> bool:
        """A boolean attribute, such as `clickable` or `long-clickable`."""
        return self.attrs.get(flag) == "true"

    @property
    def enabled(self) -> bool:
        return self.attrs.get("enabled") != "false"

    @property
    def short_class(self) -> str:
        return self.cls.rpartition(".")[2]

    @property
    def short_id(self) -> str:
        return self.rid.rpartition(":id/")[2]

    def contains(self, other: "Node") -> bool:
        """Whether `other`, of the same tree, is this node or lies beneath it."""
        return self.order <= other.order <= self.last

    def walk(self) -> Iterator["Node"]:
        """This node and all beneath it, in document order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.children:
                stack += node.children[::-1]

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent
