"""What an Android app's package declares: its activities, deep links, languages and strings.

apk = read_apk(path)                      an APK, or a folder or archive of split APKs
apk.strings.lookup("ลบ")                  the resources that a label can come from, in the languages that we know
activity_coverage(apk, activities_seen)   "14 of the app's 22 activities", and those never reached
save_apk(apk, file), load_apk(file)       so that each version is read once
"""

from device.apk.coverage import ActivityCoverage, activity_coverage
from device.apk.model import Activity, Apk, Link
from device.apk.reading import MissingExtra, load_apk, read_apk, require_extra, save_apk
from device.apk.strings import ApkString, ApkStrings

__all__ = [
    "Activity",
    "ActivityCoverage",
    "Apk",
    "ApkString",
    "ApkStrings",
    "Link",
    "MissingExtra",
    "activity_coverage",
    "load_apk",
    "read_apk",
    "require_extra",
    "save_apk",
]
