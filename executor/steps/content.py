"""The content assertion on a live device: it scrolls only while a part is missing."""

from collections.abc import Mapping

from executor.context import RunContext
from executor.scripts.documents import Place
from executor.search.located import Located, as_written, describe, heal_of
from navigation.snapshot import Snapshot
from schemas.result import Heal, MissingPart
from schemas.scenario import Check, PartialText
from schemas.selector import ItemSelector, Selector
from viewtree.geometry import Box
from viewtree.screen.screen import Screen
from viewtree.selectors.content import ContentComparison, Difference, ExpectedPart, PageContent
from viewtree.selectors.matching import box_of

_MAX_SWIPES = 25
_NOUNS = {
    "controls": "the control",
    "fields": "the field",
    "selectedTabs": "the selected tab",
    "tabs": "the tab",
    "columns": "the column",
    "texts": "the text",
    "mayBeDisabled": "the control",
    "lists": "any row of",
}


def check_content(
    context: RunContext, name: str, check: Check, seconds: float, scrolls: bool
) -> tuple[str, list[Heal], list[MissingPart], list[Place]]:
    """Return why the assertion `name` fails, or nothing; its heals; its missing parts; and the healed parts' places."""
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
        absent = sum(difference.change == "gone" for difference in found.missing.values())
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
        for part, item in found.respelled.items()
    ]
    missing = [_missing_part(name, part, difference, page, places) for part, difference in found.missing.items()]
    for shape in found.empty_lists:
        words = shape.id or shape.route or shape.example or str(as_written(ItemSelector(anyItem=shape)))
        missing.append(MissingPart(check=name, kind="lists", words=words, index=check.lists.index(shape), page=page))
    details = f"Missing from {check.target}: {', '.join(map(_in_words, missing))}" if missing else ""
    return details, heals, missing, [(part.kind, part.index) for part in found.respelled]


def _missing_part(
    name: str, part: ExpectedPart, difference: Difference, page: str | None, places: Mapping[str, Box | None]
) -> MissingPart:
    rect = part.written.rect if isinstance(part.written, Selector) else None
    words = part.words or describe(_target(part))
    return MissingPart(
        check=name,
        kind=part.kind,
        words=words,
        index=part.index,
        change=difference.change,
        instead=difference.item.label if difference.item and difference.change != "disabled" else "",
        page=page,
        box=places.get(words) or (box_of(rect) if rect else None),
    )


def _in_words(part: MissingPart) -> str:
    name = f"{_NOUNS[part.kind]} “{part.words}”"
    if part.change == "disabled":
        return f"{name} (it is disabled)"
    if part.change == "reworded":
        return f"{name} (reworded: it reads “{part.instead}”)"
    return f"{name} (it reads “{part.instead}”)" if part.instead else name


def _target(part: ExpectedPart) -> Selector:
    written = part.written
    return Selector.model_construct(innerText=part.words) if isinstance(written, str | PartialText) else written
