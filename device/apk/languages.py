"""Tells the languages of an app from those of its libraries. A build merges the strings of both into one table."""

import re
from collections import Counter
from collections.abc import Mapping

# Android's and Google's libraries begin the names of their strings so.
_LIBRARY_NAME = re.compile(
    r"(?:abc|androidx|mtrl|material|m3c?|exo|mr|cast|common_google_play_services|com_facebook)_"
    r"|status_bar_notification_info_overflow"
)
_PSEUDO_LOCALES = {"en-XA", "en-XC", "ar-XB"}  # made by a build, for testing layouts
_MANY_LANGUAGES = 20
_MOST_LIBRARY_STRINGS = 500  # more than this with one list of languages, and the app is translated alike
_LEAST_SHARE = 0.05


def own_languages(locales_by_name: Mapping[str, frozenset[str]]) -> list[str]:
    """Return the locales into which the app's own strings are translated, given the locales of each string.

    A library's strings are all translated into the same long list of languages, so one that is known by its name
    gives the others away. Where names are obfuscated, a library's languages cover only a small share of the strings.
    """
    named = {name for name in locales_by_name if _LIBRARY_NAME.match(name)}
    sharing = Counter(locales_by_name.values())
    lists_of_libraries = {
        locales
        for locales in (locales_by_name[name] for name in named)
        if len(locales) >= _MANY_LANGUAGES and sharing[locales] <= _MOST_LIBRARY_STRINGS
    }
    own = [
        locales for name, locales in locales_by_name.items() if name not in named and locales not in lists_of_libraries
    ]
    translated = Counter(locale for locales in own for locale in locales - _PSEUDO_LOCALES)
    return sorted(locale for locale, count in translated.items() if count >= _LEAST_SHARE * len(own))
