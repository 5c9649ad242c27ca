"""Words that the terminal and the reports share."""

import os
import shlex
import subprocess

from schemas.causes import CauseGroup

_PAGES_NAMED = 3
_GAP_TITLES = {
    "destructive_action_skipped": "Skipped as destructive",
    "setting_skipped": "Skipped because they change something",
    "broken_link": "Links to a page that does not exist",
    "refused_by_server": "Pages that the server refused",
    "unknown_effect_skipped": "Skipped because their effect is unknown",
    "disabled_control": "Buttons that stayed disabled",
    "covered_control": "Controls that stayed covered",
    "not_swiped": "Pagers that were not swiped",
    "unreadable_page": "Controls that open a page with no readable dump",
    "launch_blocked": "A start page with no way on",
    "excluded": "Links outside --include, or under --exclude",
    "entry_skipped": "Declared links that may act",
    "entry_opened_nothing": "Declared entries that opened no page",
    "avoided": "Avoided by a rule",
    "input_required": "Fields that need an --input",
    "form_refused": "Forms that the app refused",
    "form_not_sent": "Forms that made no record",
    "sign_in_failed": "Sign-ins that failed",
    "external_app_blocked": "Controls that leave the app",
    "list_sampled": "Lists that were sampled",
    "weak_locator": "Controls with no label or id",
    "target_not_found_after_replay": "Not found again",
    "bare_tree": "Pages with a bare tree",
    "never_settled": "Pages that never stood still",
    "budget_reached": "Left untried by a budget",
}


def gap_title(kind: str) -> str:
    """For a type of `gaps.json`. Other tools write types of their own."""
    return _GAP_TITLES.get(kind) or kind.replace("_", " ").capitalize()


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def command_line(*words: object) -> str:
    """Return a command that the user can paste into their shell."""
    arguments = [str(word) for word in words]
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def reach_of(group: CauseGroup) -> str:
    """Return where a cause was met and what it did, as in `on Orders; fails 7 scenarios`."""
    effect = f"fails {counted(group.failed, 'scenario')}" if group.failed else f"healed in {len(group.files)}"
    if len(group.pages) > _PAGES_NAMED:
        return f"on {len(group.pages)} pages; {effect}"
    return f"on {', '.join(group.pages)}; {effect}" if group.pages else effect


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"
