import json
import shutil
import zipfile

import pytest

from device.apk import MissingExtra, load_apk, read_apk, save_apk
from schemas.errors import InputError
from tapatlas.cli.main import main
from tests.apk.packages import FIXTURES, NOTES, SPLITS, build, needs_aapt, needs_extra

pytestmark = needs_extra
MANIFEST, RESOURCES = "AndroidManifest.xml", "resources.arsc"


def members():
    with zipfile.ZipFile(NOTES) as apk:
        return {name: apk.read(name) for name in apk.namelist()}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def edited(tmp_path, file, old, new, *options):
    source = shutil.copytree(FIXTURES / "notes", tmp_path / "source")
    (source / file).write_text((source / file).read_text("utf-8").replace(old, new), "utf-8")
    return build(source, tmp_path / "edited.apk", *options)


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as ending:
        main(["apk", *map(str, arguments)])
    return ending.value.code, capsys.readouterr().out


def assert_same(apk, notes):
    assert apk.model_dump(exclude={"strings"}) == notes.model_dump(exclude={"strings"})
    for label in ("ลบ", "ทิ้ง", "ส่งถึง ก", "ออกจากระบบ"):
        assert apk.strings.lookup(label) == notes.strings.lookup(label) != []


def test_the_command_lists_what_is_declared(capsys):
    status, output = command(capsys, NOTES)
    assert status == 0
    assert output.replace("com.example.notes.", "").splitlines() == [
        "com.example.notes 1.2 (version code 7)",
        "",
        "Activities: 8 (7 of the app's own, 4 exported)",
        "  MainActivity",
        "  SettingsActivity",
        "  OfferActivity  [exported]",
        "  LogoutActivity  [exported]",
        "  NoteActivity  [exported]",
        "  DiagnosticsActivity  [exported]",
        "  TabletActivity  [disabled]",
        "  org.adkit.AdActivity  [library]",
        "",
        "Aliases: 1",
        "  Launcher -> MainActivity  [launcher, exported]",
        "",
        "Deep links: 3",
        "  https://notes.example.com/offer -> OfferActivity",
        "  notes://account/logout -> LogoutActivity",
        "  notes://note/* -> NoteActivity  [pattern]",
        "",
        "Languages: the default, th, zh-CN",
    ]


def test_json(capsys):
    document = json.loads(command(capsys, NOTES, "--json")[1])
    assert (document["package"], document["version"]) == ("com.example.notes", "1.2")
    assert document["languages"] == ["th", "zh-CN"]
    assert document["links"] == ["https://notes.example.com/offer", "notes://account/logout", "notes://note/*"]
    assert document["activities"][4]["links"] == [{"url": "notes://note/*", "pattern": True, "browsable": False}]
    assert document["aliases"][0]["target"] == "com.example.notes.MainActivity"


@needs_aapt
def test_the_apps_text_cannot_act_on_the_terminal(tmp_path, capsys):
    apk = edited(tmp_path, "res/values/strings.xml", ">1.2<", r">\u001b[2J\n[b]1<")
    assert command(capsys, apk)[1].startswith(r"com.example.notes \x1b[2J\n[b]1 (")


@needs_aapt
def test_emoji_are_read_whole_and_found_as_a_dump_shows_them(tmp_path):
    apk = read_apk(edited(tmp_path, "res/values/strings.xml", ">Delete<", ">🗑 Delete 𠮷 now<"))
    for label in ("🗑 Delete 𠮷 now", ".. Delete .. now"):
        assert [entry.texts["default"] for entry in apk.strings.lookup(label)] == ["🗑 Delete 𠮷 now"]


def test_a_folder_of_splits_reads_as_one_apk(notes):
    assert read_apk(SPLITS / "base.apk").languages == ["zh-CN"]
    assert_same(read_apk(SPLITS), notes)


def test_an_archive_of_splits_reads_as_one_apk(notes, tmp_path):
    files = {f"splits/{file.name}": file.read_bytes() for file in SPLITS.iterdir()}
    others = {"splits/base_2.apk": files["splits/base.apk"], "__MACOSX/._base.apk": b"x", "icon.png": b""}
    assert_same(read_apk(zipped(tmp_path / "应用 1.xapk", files | others)), notes)


@needs_aapt
def test_sparse_tables(notes, tmp_path):
    assert_same(read_apk(build(FIXTURES / "notes", tmp_path / "sparse.apk", "--enable-sparse-encoding")), notes)


@needs_aapt
def test_two_versions_in_one_folder_are_refused(tmp_path):
    edited(tmp_path, MANIFEST, 'versionCode="7"', 'versionCode="8"')
    shutil.copy(NOTES, tmp_path)
    with pytest.raises(InputError, match=r"both .*code 7.* and .*code 8"):
        read_apk(tmp_path)


def test_a_false_claim_of_encryption_is_ignored(notes, tmp_path):
    with zipfile.ZipFile(tmp_path / "packed.apk", "w") as apk:
        for name, content in members().items():
            apk.writestr(name, content)
            apk.getinfo(name).flag_bits |= 1
    assert_same(read_apk(tmp_path / "packed.apk"), notes)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "no file or folder"),
        (lambda path: path.mkdir(), "holds no .apk file"),
        (lambda path: path.write_bytes(NOTES.read_bytes()[:-200]), "its end is missing"),
        (lambda path: shutil.copy(SPLITS / "config.th.apk", path), "no base APK"),
        (lambda path: zipped(path, {f"base/manifest/{MANIFEST}": b""}), "app bundle"),
        (lambda path: zipped(path, {MANIFEST: b"<manifest package='a.b'/>"}), "not a compiled manifest"),
        (lambda path: zipped(path, members() | {RESOURCES: members()[RESOURCES][:900]}), "broken or packed"),
        (lambda path: zipped(path, {MANIFEST: bytes(9 << 20)}), "9 MB, over the limit of 8 MB"),
        (lambda path: zipped(path, members(), zipfile.ZIP_BZIP2), "method 12"),
        (lambda path: zipped(path, {f"{number}.apk": b"" for number in range(501)}), "over the limit of 500"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, make, message):
    make(tmp_path / "app.apk")
    with pytest.raises(InputError, match=message):
        read_apk(tmp_path / "app.apk")


def test_a_parser_that_never_ends_is_stopped(tmp_path, monkeypatch):
    (tmp_path / "androguard.py").write_text("import time; time.sleep(600)")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="within the limit of 1 s"):
        read_apk(NOTES, seconds=1)


def test_modules_in_the_working_folder_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "androguard.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert read_apk(NOTES).version == "1.2"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("device.apk.reading.find_spec", lambda name: None)
    with pytest.raises(MissingExtra, match=r"\[apk\]"):
        read_apk(NOTES)


def test_a_saved_package_loads_unless_it_is_stale_or_damaged(notes, tmp_path):
    file = tmp_path / "apk.json"
    assert load_apk(file) is None
    save_apk(notes, file)
    assert_same(load_apk(file), notes)
    saved = file.read_bytes()
    for content in (saved[:-9], saved.replace(b'"format_version":1', b'"format_version":0')):
        file.write_bytes(content)
        assert load_apk(file) is None
