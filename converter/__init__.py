"""A dump as a map: canonical pages, locators, flows and gaps. It needs no device."""

from converter.loading import load
from converter.model import AppMap, Attempt, Crash, Dialog, Element, Flow, Input, Omission, Page, Text, View
from converter.validation import Fault, validate

__all__ = [
    "AppMap",
    "Attempt",
    "Crash",
    "Dialog",
    "Element",
    "Fault",
    "Flow",
    "Input",
    "Omission",
    "Page",
    "Text",
    "View",
    "load",
    "validate",
]
