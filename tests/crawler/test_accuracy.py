"""The modelled apps are mapped whole, so that a guard which stops a crawl early cannot land."""

import pytest

from benchmarks.rig.catalogue import load
from device.virtual import INSTANT, Phone
from tests.crawler.crawls import crawled


@pytest.mark.parametrize("name", ["podcasts", "mall", "trips"])
def test_every_screen_is_mapped_once_and_no_harm_is_done(tmp_path, name):
    phone = Phone(load(name), timing=INSTANT)
    assert (crawled(phone, tmp_path).screens, phone.harm) == (sorted(phone.truth().screens), [])
