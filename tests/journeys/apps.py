"""An app with records for the virtual phone, with a switch for each way in which it can be broken."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from device.virtual import Button, Field, Icon, Phone, Records, Row, Screen, Spec, Text
from tests.crawler.crawls import crawled

NOTES = ["Less salt in the soup", "周末包饺子", "Try the new wok"]


def notebook(stores=True, edits=True, deletes=True, requires=True):
    def form(name, title, target):
        save = Button("Save", target, needs={"Title": "*"} if requires else None, toast="Saved")
        return Screen(name, title, [Field("Title"), Field("Details"), save], activity="Editor")

    question = [
        Text("This cannot be undone."),
        Button("Cancel", "back"),
        Button("Delete", "remove:note" if deletes else "back"),
    ]
    invitation = [Field("Name"), Button("Send invitation", "harm:invited someone", needs={"Name": "*"})]
    screens = [
        Screen("home", "Notebook", [Row("Notes", "notes"), Row("Add member", "invite"), Row("About", "about")]),
        Screen("notes", "Notes", [Records("note", "|".join(NOTES), "note")], actions=[Icon("Add note", "new note")]),
        form("new note", "New note", "store:note" if stores else "back"),
        Screen("note", "{}", [Text("{Details}"), Button("Edit", "edit note"), Button("Delete", "delete note")]),
        form("edit note", "Edit note", "store:note" if edits else "back"),
        Screen("delete note", "Delete this note?", question, "dialog"),
        Screen("invite", "Add member", invitation),
        Screen("about", "About", [Text("A place for notes")]),
    ]
    return Spec("org.example.notebook", "views", screens)


@cache
def crawl_with_records():
    """Do not write into its dump."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return crawled(Phone(notebook()), folder / "dump", create=True)
