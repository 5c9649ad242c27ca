"""A dump as a map: canonical pages, locators, flows and gaps. It needs no device."""

from converter.app_map import AppMap
from converter.loading import load
from converter.model import Attempt, Dialog, Element, Flow, MapCrash, Omission, Page, Text, TypedField, View
from converter.validation import MapFault, validate

__all__ = [
    "AppMap",
    "Attempt",
    "Dialog",
    "Element",
    "Flow",
    "MapCrash",
    "MapFault",
    "Omission",
    "Page",
    "Text",
    "TypedField",
    "View",
    "load",
    "validate",
]
