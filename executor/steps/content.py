"""The content assertion on a live device: it scrolls only while a part is missing."""

from executor.context import RunContext
from executor.search.located import Located, as_written, describe, heal_of
from navigation.snapshot import Snapshot
from schemas.result import Heal, MissingPart
from schemas.scenario import Check, PartialText
from schemas.selector import ItemSelector, Selector
from viewtree.screen.screen import Screen
from viewtree.selectors.content import ContentComparison, ExpectedPart, PageContent
from viewtree.selectors.matching import box_of

_MAX_SWIPES = 25
_NOUNS = {
    "controls": "the control",
    "fields": "the field",
    "selectedTabs": "the selected tab",
    "tabs": "the tab",
    "columns": "the column",
    "texts": "the text",
    "lists": "any row of",
}


def check_content(
    context: RunContext, name: str, check: Check, seconds: float, scrolls: bool
) -> tuple[str, list[Heal], list[MissingPart]]:
    """Return why the assertion `name` fails, or nothing; its heals; and the parts that are missing."""
    known = context.healing.known_map
    page = known.page_for(check.page, str(check.target)) if known and check.page else None
    places = known.pages[page].places if known and page else {}

    def on(snapshot: Snapshot) -> PageContent:
        content = PageContent(check, not context.healing.strict, places)
        content.add(snapshot.screen)
        return content

    def has_arrived(snapshot: Snapshot) -> bool:
        """Until the page's own first parts show, it is waited for. Scrolling the page before would prove nothing."""
        content = on(snapshot)
        found = content.compare()
        absent = len(found.missing)
        return snapshot.in_app and (found.holds or absent < len(content.parts) - (len(content.parts) > 3))

    def over_the_page() -> ContentComparison:
        content = PageContent(check, not context.healing.strict, places)

        def is_complete(screen: Screen) -> bool:
            content.add(screen)
            return content.compare(whole=False).holds

        if scrolls and context.snapshot.in_app:
            context.sweep(lambda screen: is_complete(screen) or None, _MAX_SWIPES, turns_pages=False)
        elif context.snapshot.in_app:
            content.add(context.snapshot.screen)
        return content.compare()

    deadline = context.clock.now() + seconds
    context.wait_until(has_arrived, seconds, context.config.dismissDialogs)
    while not (found := over_the_page()).holds and (left := deadline - context.clock.now()) > 0:
        if not context.await_any_change(left):
            break
    heals = [
        heal_of(name, _target(part), Located.of(item.match, 2, note=f"“{part.words}” now reads “{item.label}”"))
        for part, item in found.reworded.items()
    ]
    missing = []
    for part, instead in found.missing.items():
        rect = part.written.rect if isinstance(part.written, Selector) else None
        words = part.words or describe(_target(part))
        box = places.get(words) or (box_of(rect) if rect else None)
        missing.append(MissingPart(check=name, kind=part.kind, words=words, instead=instead, page=page, box=box))
    for shape in found.empty_lists:
        words = shape.id or shape.route or shape.example or str(as_written(ItemSelector(anyItem=shape)))
        missing.append(MissingPart(check=name, kind="lists", words=words, page=page))
    listed = [f"{_NOUNS[m.kind]} “{m.words}”" + f" (it reads “{m.instead}”)" * bool(m.instead) for m in missing]
    return f"Missing from {check.target}: {', '.join(listed)}" if missing else "", heals, missing


def _target(part: ExpectedPart) -> Selector:
    written = part.written
    return Selector.model_construct(innerText=part.words) if isinstance(written, str | PartialText) else written
