import pytest
from lxml import etree

from device.apk import activity_coverage
from device.apk.manifest import ManifestElement, declared

VIEW = '<action name="android.intent.action.VIEW"/>'
LAUNCHER = """<intent-filter><action name="android.intent.action.MAIN"/>
    <category name="android.intent.category.LAUNCHER"/></intent-filter>"""


def read(body, application="", package="com.example.app"):
    def element(node):
        return ManifestElement(node.tag, dict(node.attrib), [element(child) for child in node])

    root = etree.fromstring(f"<manifest><application {application}>{body}</application></manifest>")
    return declared(package, [element(root)])


@pytest.mark.parametrize(
    ("attributes", "body", "exported"),
    [
        ("", "", False),
        ("", LAUNCHER, True),
        ("", "<intent-filter/>", False),
        ('exported="false"', LAUNCHER, False),
        ('exported="true"', "", True),
    ],
)
def test_an_intent_filter_exports_unless_the_attribute_says_otherwise(attributes, body, exported):
    assert read(f'<activity name=".A" {attributes}>{body}</activity>')[0][0].exported is exported


def test_the_application_disables_and_protects_its_activities():
    [activity], _ = read('<activity name=".A" enabled="true"/>', 'enabled="false" permission="p.Q"')
    assert (activity.enabled, activity.permission) == (False, "p.Q")


@pytest.mark.parametrize(
    ("data", "links"),
    [
        ('<data scheme="a"/><data scheme="b" host="h" port="81"/>', {"a://h:81": False, "b://h:81": False}),
        ('<data scheme="a" host="h" path="/x"/><data pathPrefix="/y"/>', {"a://h/x": False, "a://h/y": False}),
        ('<data scheme="a" host="h" pathPrefix="/"/>', {"a://h/": False}),
        ('<data scheme="a" host="h" pathPrefix="/item/"/>', {"a://h/item/*": True}),
        ('<data scheme="a" host="h" path="/item/{id}"/>', {"a://h/item/{id}": True}),
        ('<data scheme="a" host="h" pathPattern="/u/..*/edit"/>', {"a://h/u/*/edit": True}),
        (r'<data scheme="a" host="h" pathPattern="/a\.html"/>', {"a://h/a.html": False}),
        ('<data scheme="a" host="h" pathSuffix=".pdf"/>', {"a://h/*.pdf": True}),
        ('<data scheme="a" host="h" pathAdvancedPattern="/[0-9]+"/>', {"a://h/{[0-9]+}": True}),
        ('<data scheme="https" host="*.example.com"/>', {"https://*.example.com": True}),
        ('<data scheme="a" host="@7F010001"/>', {"a://@7F010001": True}),
        ('<data scheme="a" path="/ignored"/>', {"a://": False}),
        ('<data scheme="https"/>', {"https:*": True}),
        ('<data scheme="https" host="h" mimeType="image/*"/>', {}),
        ('<data scheme="content"/>', {}),
        ('<data host="h"/>', {}),
    ],
)
def test_links(data, links):
    _, found = read(f'<activity name=".A"><intent-filter>{VIEW}{data}</intent-filter></activity>')
    assert {link.url: link.pattern for link in found} == links


@pytest.mark.parametrize("closed", ['exported="false"', 'enabled="false"'])
def test_a_link_that_cannot_be_opened_from_outside_is_left_out(closed):
    body = f'<intent-filter>{VIEW}<data scheme="a"/></intent-filter>'
    assert read(f'<activity name=".A" {closed}>{body}</activity>')[1] == []


@pytest.mark.parametrize(
    ("package", "launcher", "own", "library"),
    [
        ("com.shop.app.debug", "com.shop.app.Main", "com.shop.checkout.Pay", "com.shopify.sdk.Pay"),
        ("com.brand.video", "org.maker.ui.Main", "org.maker.feed.Feed", "org.acra.Dialog"),
        ("io.github.ann.todo", "io.github.ann.todo.Main", "io.github.ann.common.About", "io.github.bob.crop.Crop"),
        ("uk.co.bank.app", "uk.co.bank.app.Main", "uk.co.bank.cards.List", "uk.co.other.Scan"),
        ("com.google.android.keep", ".Main", "com.google.android.keep.Edit", "com.google.android.gms.SignIn"),
        ("com.studio.game", "com.unity3d.player.Player", "com.studio.game.Shop", "com.unity3d.services.Ad"),
    ],
)
def test_whose_activity_it_is(package, launcher, own, library):
    activities, _ = read(
        f'<activity name="{launcher}">{LAUNCHER}</activity><activity name="{own}"/><activity name="{library}"/>'
        f'<activity name="leakcanary.Leaks">{LAUNCHER}</activity>',
        package=package,
    )
    assert [activity.own for activity in activities] == [True, True, False, False]


def test_coverage_counts_the_apps_own_activities_once(notes):
    seen = ["com.example.notes.Launcher", "com.example.notes/.SettingsActivity", ".SettingsActivity"]
    coverage = activity_coverage(notes, [*seen, "org.adkit.AdActivity", "com.other/.OfferActivity", ""])
    assert str(coverage) == "2 of the app's 6 activities"
    assert coverage.never_reached == tuple(
        f"com.example.notes.{name}Activity" for name in ("Offer", "Logout", "Note", "Diagnostics")
    )


def test_a_disabled_activity_counts_once_it_is_seen(notes):
    assert str(activity_coverage(notes, [".TabletActivity"])) == "1 of the app's 7 activities"
