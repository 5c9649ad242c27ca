import pytest

from device.apk import ApkStrings
from tests.apk.notes_app import thai_notes


@pytest.mark.parametrize(
    ("label", "english"),
    [
        ("ลบ", {"action_delete": "Delete", "action_remove_label": "Remove label"}),
        ("删除", {"action_delete": "Delete"}),
        ("รีเซ็ตทั้งหมด", {"action_reset": "Reset everything"}),
        ("ออกจากระบบ", {"action_sign_out": "Sign out", "menu_quit_account": "Sign out"}),
        ("ส่งถึง สมชาย", {"send_to": "Send to …"}),
        ("ล้างบันทึก ๑๒ รายการ", {"erase_notes": "Erase # notes"}),
        ("Erase one note", {"erase_notes": "Erase # notes"}),
        ("ทิ้ง", {"swipe_choices": "Discard"}),
        ("ติดดาว", {"tabs": None}),  # the Thai array is shorter, so its first item is not "Recent"
        ("ไม่มีคำนี้", {}),
        ("", {}),
    ],
)
def test_a_label_leads_to_its_resources(notes, label, english):
    assert {entry.name: entry.texts.get("default") for entry in notes.strings.lookup(label)} == english


def test_an_entry_has_only_the_languages_that_we_know(notes):
    assert notes.strings.lookup("删除")[0].texts == {"default": "Delete", "zh": "删除"}


def test_the_virtual_app_takes_its_controls_from_the_package(notes):
    labels = [item.label for screen in thai_notes().screens for item in screen.items() if item.go]
    assert len(labels) == 9
    assert [label for label in labels if not notes.strings.lookup(label)] == []


@pytest.mark.parametrize(
    ("resource", "label", "matches"),
    [
        ("Sil", "SİL", True),
        ("Sıfırla", "SIFIRLA", True),
        ("Διαγραφή", "ΔΙΑΓΡΑΦΗ", True),
        ("حذف", "\u200fحذف\u200e", True),
        ("Delete", "Delete…", True),
        ("Delete", "Delete (3)", True),
        ("Delete", "Delete all", False),
        ("Erase <b>all</b><br/>data &amp; files", "Erase all\ndata & files", True),
        ("<pre>x</pre>y", "xy", True),
        ("删除%s", "删除一个很长很长的文件名", True),
        ("Move %2$s to %1$s?", "Move a to b to c?", True),
        ("Pay %.2f, %d%% off", "Pay 1,200.50, 5% off", True),
        ("Call ^1", "Call Ann", True),
        ("Block {name}", "Block Ann", True),
        ("{count, plural, =1 {Erase it} other {Erase # files}}", "Erase 4 files", True),
        ("%d files", "Delete files", False),
        ("%s", "anything", False),
        ("%1$s: %2$s", "Delete: all", False),
        ("%1$s of %2$s", "Get rid of everything", False),
        ("%1$s的%2$s", "删除我的账号", False),
        ("%s B", "Plan B", False),
        ("%sms", "Clear alarms", False),
        ("%s abc " * 20 + "end", "x abc " * 80 + "end!", False),
    ],
)
def test_matching(resource, label, matches):
    assert bool(ApkStrings.of([("name", {"xx": [resource]})]).lookup(label)) is matches


def test_a_format_yields_to_an_exact_text_and_brings_its_arguments():
    texts = {"confirm": "Confirm %s", "email": "Confirm email", "wipe": "Wipe"}
    table = ApkStrings.of((name, {"default": [text]}) for name, text in texts.items())
    assert [entry.name for entry in table.lookup("Confirm email")] == ["email"]
    assert [entry.name for entry in table.lookup("Confirm wipe")] == ["confirm", "wipe"]


@pytest.mark.parametrize(
    ("label", "partial"), [("Erase image", True), ("Cover image", False), ("12 image", False), ("Cover (2)", False)]
)
def test_a_match_is_partial_if_it_leaves_words_unexplained(label, partial):
    table = ApkStrings.of([("image", {"default": ["%s image"]}), ("cover", {"default": ["Cover"]})])
    assert {entry.partial for entry in table.lookup(label)} == {partial}
