import pytest

from device.virtual import VirtualDevice
from tapatlas.cli.main import main


@pytest.fixture
def crawl(tmp_path, monkeypatch, capsys):
    """Runs `tapatlas crawl` on a virtual phone, in a folder of its own. Gives the status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def crawl(phone, *arguments):
        monkeypatch.setattr("tapatlas.crawling.open_device", lambda _app, _serial: VirtualDevice(phone))
        with pytest.raises(SystemExit) as ended:
            main(["crawl", *(["--package", phone.app.package] if phone else []), *arguments])
        return ended.value.code, *capsys.readouterr()

    return crawl
