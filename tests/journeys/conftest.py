import json

import pytest

from device.virtual import VirtualDevice
from executor.search import ocr
from tapatlas.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command on a virtual phone, in a folder of its own. Gives its status and its standard output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ocr, "installed", lambda: False)

    def command(phone, *arguments):
        monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        command.errors = printed.err
        return ended.value.code, json.loads(printed.out) if "--json" in arguments else printed.out

    return command
