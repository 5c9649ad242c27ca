"""The Android driver, on uiautomator2 and adbutils."""

from device.android.adb import online_serials
from device.android.driver import AndroidDevice, app_in_front, connect

__all__ = ["AndroidDevice", "app_in_front", "connect", "online_serials"]
