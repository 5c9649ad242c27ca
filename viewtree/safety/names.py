"""What the names that programmers give say of a tap: ids, resource names, icon classes and addresses."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl

from viewtree.platforms.common import without_counter
from viewtree.safety.verbs import NOTHING, Kind, Meaning, worst
from viewtree.safety.wording import read_label
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.urls import ANY_ID, possible_verbs, route_of
from viewtree.text.vocabulary import Language, Vocabulary
from viewtree.text.words import id_words

# Parts of a name that say what kind of widget it is, not what it does.
_WIDGET = re.compile(
    r"\b(?:btn|button|action|menu|item|iv|ib|img|image|icon|ic|tv|fab|ll|rl|fl|layout|view|toolbar|title|label|text"
    r"|row|list|card|container|pref|option|str|string|nav|navigation|\d+)\b|\b(?:btn|button)|(?:btn|button)\b"
)
_SHORT_FOR = {
    "del": "delete",
    "rm": "remove",
    "fav": "favorite",
    **dict.fromkeys(("praise", "zan", "digg"), "like"),
    **dict.fromkeys(("overflow", "dots", "kebab", "ellipsis", "chevron", "arrow", "drawer"), "more"),
}
# A site guards only the links that act against forged requests.
_FORGERY_TOKEN = re.compile(r"(?i)[?&;]\w*?([cx]srf|nonce|sesskey|formhash)\w*=")
_RUN_TOGETHER = re.compile(r"delete|remove|trash|discard|logout|signout|unlink|subscribe|publish|submit|clearall")
# `fa-trash`, `btn-delete` or `remove`; but not `btn-block`, `float-end` or `order-2`, which only lay it out.
_NAMING_CLASS = re.compile(
    r"(?:fa-|bi-|mdi-|pi-|ti-|ri-|lucide-|[\w-]*icon[-_]|(?=.*(?:btn|button|icon))|(?=[a-zA-Z]+$))(?!.*block$|clear$)(.+)"
)


def names_of(control: Control, screen: Screen, bare: bool) -> list[str]:
    """Return a control's ids. For a `bare` icon, those of its parts too, and the class that names its picture."""
    nodes = [control.node]
    if bare:
        nodes += [node for node in control.node.walk() if node is not nodes[0] and screen.control_of(node) is control]
    names = [name for node in nodes for name in (without_counter(node.short_id), node.test_id)]
    if bare:
        names += [found[1] for node in nodes for name in node.style_names if (found := _NAMING_CLASS.fullmatch(name))]
    return list(filter(None, names))


@lru_cache(maxsize=1 << 13)
def read_name(name: str, english: Language, as_command: bool) -> Meaning:
    """Return what a name says. `post_row` on a titled row is a noun; `as_command`, as on an icon, it is a verb."""
    words = [_SHORT_FOR.get(word, word) for word in _WIDGET.sub(" ", id_words(name)).split()]
    text = " ".join(words)
    if not as_command:
        meaning = read_label(text, english)
        return meaning if meaning.commits and not meaning.ambiguous else NOTHING
    if english["harmless_whole"].is_all_of(text) or english["harmless_whole"].is_all_of(" ".join(words[::-1])):
        return Meaning(Kind.HARMLESS, text)
    meanings = [read_label(text, english), read_label(" ".join(words[-1:]), english)]
    if meanings[0].ambiguous and meanings[1].kind is Kind.OPEN:  # `post_more` is the menu of a post
        return meanings[1]
    if not worst(meanings).commits and (found := _RUN_TOGETHER.search(text)):
        return Meaning(Kind.HARM, found[0])
    return worst([*meanings, Meaning(Kind.HARM, text) if english["place"].is_all_of(text) else NOTHING])


def names_a_page(name: str, english: Language) -> bool:
    """Return True if a name alone shows that its control opens something, as `action_settings` does."""
    text = " ".join(_WIDGET.sub(" ", id_words(name)).split())
    meaning = read_name(name, english, True)
    if meaning.acts or english["assent"].find(text) or english["next"].find(text):
        return False
    leads = meaning.kind is Kind.NOUN and id_words(name).startswith(("nav", "tab"))
    return leads or meaning.kind is Kind.OPEN or bool(english["topic"].ends(text) or english["refusal"].is_all_of(text))


def read_address(url: str, vocabulary: Vocabulary) -> Meaning:
    """Return what loading a URL may do, as `/logout`, `?do=delete` and `/tasks/7/archive` show.

    A verb that is also a noun counts only where it is said of an item, so not in `/archive` or `/post/1`.
    """
    languages = [vocabulary.language(code) for code in ("en", "de", "fr", "es", "pt")]
    pieces = [_SHORT_FOR.get(piece, piece) for piece in possible_verbs(url)]
    meanings = (_read_piece(piece, language) for language in languages for piece in pieces)
    if deeds := [one for one in meanings if one.acts and one.kind is not Kind.VERB and not one.ambiguous]:
        return worst(deeds)
    if token := _FORGERY_TOKEN.search(url):
        return Meaning(Kind.VERB, token[1])
    on_item = worst(_read_piece(word, languages[0]) for word in said_of_an_item(url, languages[0]))
    return on_item._replace(ambiguous=True) if on_item.acts else NOTHING


def said_of_an_item(url: str, english: Language) -> list[str]:
    """Return the words of an address that may say what to do with the item whose id it has.

    These are the end of `/tasks/7/close` and the values of `?m=task&a=close&id=7`. There are none if one of them
    shows that the address opens a page, as `view` and `history` do.
    """
    *before, last = route_of(url).rstrip("/").split("/")
    parameters = parse_qsl(url.partition("?")[2], keep_blank_values=True)
    words = [last.partition(".")[0]] if ANY_ID in before else []
    if ANY_ID in (*before, last) or any(name.lower().endswith("id") for name, _ in parameters):
        words += [name if value in ("", "1", "true") else value for name, value in parameters]
    words = [word.lower() for word in words if word.isalpha() and not word.lower().endswith("id")]
    shows = any(_read_piece(word, english).kind in (Kind.OPEN, Kind.EDITOR) for word in words)
    return [] if shows or all(read_label(word, english).kind is Kind.NOUN for word in words) else words


def _read_piece(piece: str, language: Language) -> Meaning:
    if language["editor"].is_all_of(piece):  # `/create` is a form
        return Meaning(Kind.EDITOR, piece)
    if language["refusal"].is_all_of(piece) or language["assent"].is_all_of(piece):  # `/7/close`, `/7/done`
        return worst([Meaning(Kind.VERB, piece), read_label(piece, language)])
    return read_label(piece, language)
