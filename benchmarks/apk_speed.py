"""Time and memory to read a package, to load what was saved, and to look up a label. Linux only.

python benchmarks/apk_speed.py [FILE]     by default, framework-res.apk from Debian's android-framework-res
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from device.apk import load_apk, read_apk, save_apk

FRAMEWORK = "/usr/share/android-framework-res/framework-res.apk"


def main(path: Path) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    apk = read_apk(path)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    child, caller = resource.getrusage(resource.RUSAGE_CHILDREN), resource.getrusage(resource.RUSAGE_SELF)
    print(f"{path.name}: {len(apk.strings.entries)} strings, {len(apk.languages)} locales")
    print(f"read: {child.ru_utime + child.ru_stime + cpu:.1f} s of CPU ({cpu:.2f} s in the caller), {wall:.1f} s wall")
    print(f"peak memory: {child.ru_maxrss // 1024} MB in the child, {caller.ru_maxrss // 1024} MB in the caller")

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "apk.json"
        save_apk(apk, file)
        cpu = time.process_time()
        load_apk(file)
        print(f"load: {time.process_time() - cpu:.2f} s of CPU for {file.stat().st_size / 2**20:.1f} MB")

    known = list(apk.strings.exact)[::20]
    for kind, labels in (("known", known), ("unknown", [f"z {label} z" for label in known])):
        cpu = time.process_time()
        for label in labels:
            apk.strings.lookup(label)
        print(f"lookup, {kind} label: {(time.process_time() - cpu) / max(1, len(labels)) * 1e6:.0f} µs")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else FRAMEWORK))
