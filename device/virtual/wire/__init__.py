"""How the virtual phone is spoken to: the adb protocol, the shell, and uiautomator2's RPC."""
