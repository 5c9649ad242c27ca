"""XPath and CSS over a screen."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from weakref import WeakKeyDictionary

from cssselect import GenericTranslator, SelectorError
from lxml import etree

from schemas.errors import InputError
from schemas.text import xml_safe
from viewtree.node import Node
from viewtree.screen.screen import Screen

Query = Callable[[Screen], list[Node]]
Naming = Callable[[Node], str]
Document = tuple[etree._Element, dict[etree._Element, Node]]

_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_JAVA_PACKAGE = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.#-])(?:androidx?|com|org|io)\.(?:[a-z]\w*\.)+(?=[A-Z])""")
_WEB_NAMES = {"html-class": "class", "input-type": "type", "content-desc": "aria-label", "hint": "placeholder"}
_documents: WeakKeyDictionary[Screen, dict[Naming, Document]] = WeakKeyDictionary()
_ordinals: WeakKeyDictionary[Screen, dict[Node, int]] = WeakKeyDictionary()


def active_windows(screen: Screen) -> list[Node]:
    """The windows that take touches: the app's, or those of whatever lies over it."""
    if screen.front_package != screen.package:
        return [window for window in screen.foreign if window.package == screen.front_package]
    return [window for window in screen.windows if any(map(screen.shows, window.walk()))]


@lru_cache(maxsize=256)
def xpath(expression: str) -> Query:
    """A tag is a class name, as in Appium's source; failing that, its last part, or `node` as in a dump."""
    from_root = re.match(r"/(?!/|\*|hierarchy\b)", expression)
    compiled = _compile("/hierarchy" + expression if from_root else expression, expression)
    return lambda screen: next(filter(None, (_run(compiled, screen, n) for n in (_full, _short, _plain))), [])


@lru_cache(maxsize=256)
def css(selector: str) -> Query:
    """A tag is the last part of a class name, and `#x` the last part of a resource id."""
    try:
        path = GenericTranslator().css_to_xpath(_JAVA_PACKAGE.sub(lambda found: found[1] or "", selector))
    except (SelectorError, RecursionError) as error:
        raise InputError(f"{selector!r} is not a CSS selector ({error}).", "Write it like a.nav#home.") from error
    compiled = _compile(path, selector)
    return lambda screen: _run(compiled, screen, _short)


def attribute_of(node: Node, name: str) -> str | None:
    """Return the node's `data-NAME` attribute as written, or else its `NAME`."""
    return node.attrs.get(f"data-{name}", node.attrs.get(name))


def path_of(node: Node, screen: Screen) -> str:
    """Return an XPath that counts its way to the node."""
    if screen not in _ordinals:
        counts: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
        _ordinals[screen] = {n: next(counts[_full(n)]) for window in active_windows(screen) for n in window.walk()}
    return f"(//{_full(node)})[{_ordinals[screen][node]}]"


def _compile(expression: str, written: str) -> etree.XPath:
    try:
        compiled = etree.XPath(expression)
        result = compiled(etree.fromstring("<hierarchy><node><node/></node></hierarchy>"))
    except (etree.XPathError, ValueError) as error:
        raise InputError(f"{written!r} is not valid XPath ({error}).", "Check its brackets and quotes.") from error
    if not isinstance(result, list):
        raise InputError(f"The XPath {written!r} gives a value, not elements.", "Make it select elements.")
    return compiled


def _run(compiled: etree.XPath, screen: Screen, naming: Naming) -> list[Node]:
    documents = _documents.setdefault(screen, {})
    if naming not in documents:
        documents[naming] = _document(screen, naming)
    root, nodes = documents[naming]
    try:
        found = compiled(root)
    except etree.XPathError as error:
        raise InputError(
            f"The XPath {compiled.path!r} cannot be run ({error}).", "Use XPath 1.0 functions only."
        ) from error
    return [nodes[e] for e in found if isinstance(e, etree._Element) and e in nodes] if isinstance(found, list) else []


def _document(screen: Screen, naming: Naming) -> Document:
    root = etree.Element("hierarchy")
    elements: dict[Node | None, etree._Element] = {None: root}
    for node in (node for window in active_windows(screen) for node in window.walk()):
        attrs = {name: xml_safe(value) for name, value in node.attrs.items() if _NAME.fullmatch(name)}
        aliases = {alias: attrs[name] for name, alias in _WEB_NAMES.items() if attrs.get(name)}
        if node.rid:
            aliases["id"] = xml_safe(node.short_id)
        elements[node] = etree.SubElement(elements[node.parent], naming(node), attrs | aliases)
        elements[node].text = attrs.get("text") or None
    return root, {element: node for node, element in elements.items() if node is not None}


def _tag(name: str) -> str:
    name = name.replace("$", ".")
    return name if _NAME.fullmatch(name) else "node"


def _full(node: Node) -> str:
    return _tag(node.cls)


def _short(node: Node) -> str:
    return _tag(node.short_class)


def _plain(node: Node) -> str:
    return "node"
