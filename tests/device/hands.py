"""Uses a device as a patient person would, without the navigation layer."""

from viewtree.platforms.parse import parse_windows

PAUSE = 1.5


def nodes(device):
    return [node for root in parse_windows(device.hierarchy()) for node in root.walk()]


def words(device):
    return [
        node.text or node.desc for node in nodes(device) if node.package == device.package and (node.text or node.desc)
    ]


def find(device, label):
    return next(node for node in nodes(device) if label in (node.text, node.desc))


def fields(device):
    return [node for node in nodes(device) if node.cls.endswith(("EditText", "AutoCompleteTextView"))]


def tap(device, *labels):
    for label in labels:
        device.tap(find(device, label).box.center)
        device.clock.sleep(PAUSE)


def launched(device):
    device.launch()
    device.clock.sleep(PAUSE)
    return device
