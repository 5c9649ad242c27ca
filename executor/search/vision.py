"""Stage 6: finds in the screenshot what the tree does not show."""

from executor.context import RunContext
from executor.results.artifacts import as_png, capture, display_size
from executor.search import ocr
from executor.search.located import Located
from executor.search.model import Model, ModelUnavailable
from executor.search.shortlist import wanted_facts
from schemas.selector import Selector
from viewtree.geometry import Box
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch, FieldMatcher
from viewtree.selectors.healing import candidates
from viewtree.selectors.matching import Use, asks_for_harm
from viewtree.text.rewording import SAME, likeness, spelled

_SPOT = 24  # pixels to each side of the point that a model gave


def locate(context: RunContext, selector: Selector, use: Use) -> tuple[Located | None, bool, str]:
    """Return the control, whether OCR or a model could be tried at all, and why nothing was found."""
    model = _vision_model(context)
    reads = bool(selector.words) and ocr.installed()
    notes = [] if reads else ["OCR needs the `ocr` extra" if selector.words else "OCR needs words to look for"]
    image = capture(context.session, context.secrets).image if reads or model else None
    if image is None:
        return None, False, "the screen may not be captured" if reads or model else notes[0]
    screen = context.snapshot.screen
    png, size = as_png(image)
    scale = display_size(screen)[0] / size[0]
    if reads:
        boxes = _places_read(selector, screen, use, png, scale)
        if len(boxes) == 1:
            return _located(selector, screen, boxes[0], "ocr", "OCR read its words on the screenshot"), True, ""
        if boxes:
            return None, True, f"OCR read those words in {len(boxes)} places"
        notes.append("OCR did not read those words on anything that the tree leaves out")
    if model:
        box, note = _ask(context, model, selector, png, size)
        if box and not _tree_objects(selector, screen, _scaled(box, scale), use):
            return _located(selector, screen, _scaled(box, scale), "model", "the vision model pointed at it"), True, ""
        notes.append(note or "the vision model pointed at something that the tree shows to be another thing")
    return None, True, "; ".join(notes)


def _places_read(selector: Selector, screen: Screen, use: Use, png: bytes, scale: float) -> list[Box]:
    """Return where OCR reads the selector's words, on parts of the screen that the tree leaves out."""
    boxes = (_scaled(box, scale) for text, box in ocr.read_lines(png) if _reads_as(selector, text))
    return [box for box in boxes if not _tree_objects(selector, screen, box, use)]


def _vision_model(context: RunContext) -> Model | None:
    model = context.healing.model
    return model if model and model.vision_name else None


def find_words(context: RunContext, words: str, within: Box) -> Box | None:
    """Return where OCR reads these words inside a longer text. None unless it reads them in just one place."""
    image = capture(context.session, context.secrets).image if ocr.installed() else None
    if image is None:
        return None
    png, size = as_png(image)
    wanted, found = spelled(words).replace(" ", ""), []
    for text, box in ocr.read_lines(png):
        box, line = _scaled(box, display_size(context.snapshot.screen)[0] / size[0]), spelled(text).replace(" ", "")
        if within.holds(box.center) and line.count(wanted) == 1:
            start, step = line.index(wanted), box.width / len(line)
            left = box.left + start * step
            found.append(box._replace(left=round(left), right=round(left + len(wanted) * step)))
    return found[0] if len(found) == 1 else None


def _ask(
    context: RunContext, model: Model, selector: Selector, png: bytes, size: tuple[int, int]
) -> tuple[Box | None, str]:
    if asks_for_harm(selector, context.snapshot.screen):
        return None, "a vision model is not trusted with a destructive control"
    try:
        point = model.point_at(wanted_facts(selector, context.secrets), png, size)
    except ModelUnavailable as error:
        return None, str(error)
    if point is None:
        return None, "the vision model did not see it"
    return Box(point[0] - _SPOT, point[1] - _SPOT, point[0] + _SPOT, point[1] + _SPOT), ""


def _reads_as(selector: Selector, text: str) -> bool:
    return any(likeness(words, text) == SAME for words in selector.words)


def _scaled(box: Box, scale: float) -> Box:
    return Box(*(round(edge * scale) for edge in box))


def _small_match(selector: Selector, screen: Screen, box: Box) -> ControlMatch | None:
    """The control there, unless it is a whole canvas."""
    control = screen.control_at(box.center)
    return (
        FieldMatcher(selector, screen).match(control.node)
        if control and control.box.area * 3 < screen.frame.area
        else None
    )


def _tree_objects(selector: Selector, screen: Screen, box: Box, use: Use) -> bool:
    """Where the tree has words for that place, the earlier stages have judged them already."""
    point = box.center
    if not screen.frame.holds(point) or (screen.keyboard and screen.keyboard.holds(point)):
        return True
    if any(window.box.holds(point) and window.box.area * 3 < screen.frame.area for window in screen.foreign):
        return True
    small = (node for node in screen.nodes if node.box.holds(point) and node.box.area * 3 < screen.frame.area)
    if any(node.text or node.desc or not node.enabled for node in small):
        return True
    match = _small_match(selector, screen, box)
    if match is None:
        return False
    objections = (c.objection for c in candidates(selector, screen, use) if c.match.subject is match.subject)
    return bool(match.label) or any(objections)


def _located(selector: Selector, screen: Screen, box: Box, by: str, note: str) -> Located:
    words = next(iter(selector.words), "")
    return Located(box, box.center, words, _small_match(selector, screen, box), 6, by, [note])
