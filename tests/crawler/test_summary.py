"""What a crawl's summary advises, and what it owns up to."""

import pytest

from crawler.actions.entries import declared_entries
from crawler.model.graph import PageGraph
from crawler.planning.addresses import Addresses, check_patterns
from device.apk import Apk
from device.apk.manifest import ManifestElement, declared
from device.virtual import Button, Field, Row, Screen, Switch
from schemas.errors import InputError
from tests.crawler.crawls import crawled, phone_with


def test_a_sign_in_is_advised_first_then_a_form_and_never_destroying(tmp_path):
    deeds = [Button(f"Delete the {thing}", "harm:lost") for thing in ("notes", "photos", "songs")]
    phone = phone_with(
        Screen("home", "Home", [Row("Parcels", "parcels"), Row("Account", "in"), Button("Pin"), *deeds]),
        Screen("parcels", "Parcels", [Field("Parcel number"), Button("Find")]),
        Screen("in", "Sign in", [Field("Name"), Field("Password"), Button("Sign in")]),
    )
    assert [one.option for one in crawled(phone, tmp_path).stats.would_open] == [
        "--input Name=VALUE --input Password=VALUE",
        "--input 'Parcel number=VALUE'",
        "--may change",
    ]


def test_a_switch_that_a_rule_allowed_may_have_changed(tmp_path):
    phone = phone_with(Screen("home", "Home", [Switch("Night mode"), Switch("Sounds")]))
    assert crawled(phone, tmp_path, allow=["text=Night mode"]).stats.may_have_changed == ["Home: tapped Night mode"]


def test_the_links_of_libraries_are_no_entries():
    def activity(name, scheme):
        action = ManifestElement("action", {"name": "android.intent.action.VIEW"})
        data = ManifestElement("data", {"scheme": scheme, "host": "in"})
        return ManifestElement("activity", {"name": name}, [ManifestElement("intent-filter", {}, [action, data])])

    parts = [activity(".Main", "shop"), activity("net.paykit.Return", "kit"), activity(".wxapi.Entry", "wx1")]
    activities, links = declared(
        "org.shop", [ManifestElement("manifest", {}, [ManifestElement("application", {}, parts)])]
    )
    apk = Apk.model_construct(activities=activities, aliases=[], links=links)
    assert declared_entries(apk, PageGraph(), start_activities=False) == ["shop://in"]


@pytest.mark.parametrize(
    ("pattern", "named", "other"),
    [
        ("/teams/17", "/teams/17/files", "/teams/18"),
        ("/teams/{id}/files", "/teams/17/files", "/teams/17"),
        ("/plans-2031", "/plans-2031?page=2", "/plans-2032"),
        ("/app.php?m=pay", "/app.php?x=1&m=pay", "/app.php?m=payroll"),
        ("?m=pay*", "/app.php?m=payroll", "/app.php"),
        ("http://shop.test/bills/", "/bills", "/billsheet"),
        ("shop.test/bills", "/bills/3", "/help"),
        ("/#/admin", "/#/admin/users", "/#/home"),
        ("/admin", "/#/admin?tab=1", "/#/home"),
        ("/账单", "/%E8%B4%A6%E5%8D%95", "/help"),
        ("/a[1]", "/a[1]", "/a1"),
    ],
)
def test_an_exclude_matches_what_the_address_bar_shows(pattern, named, other):
    refusals = [Addresses(exclude=[pattern]).refusal(f"http://shop.test{path}") for path in (named, other)]
    assert refusals == [f"--exclude {pattern} names its address", ""]


def test_an_exclude_of_another_site_is_refused():
    with pytest.raises(InputError, match="not an address of"):
        check_patterns("--exclude", ["http://other.test/bills"], "http://shop.test/")
