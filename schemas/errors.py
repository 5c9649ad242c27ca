"""The one family of errors that users see. Each names its cause and the next step."""


class TapatlasError(Exception):
    exit_status = 3
    code = "SYSTEM_ERROR"

    def __init__(self, cause: str, next_step: str) -> None:
        super().__init__(cause, next_step)
        self.cause, self.next_step = cause, next_step

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}".strip()


class InputError(TapatlasError):
    """A file, flag or value that the user gave cannot be used."""

    exit_status = 2
    code = "INPUT_ERROR"


class StorageError(TapatlasError):
    """Output could not be written. Earlier output is whole."""


class DeviceError(TapatlasError):
    """The phone or browser cannot be used until someone sets it right."""

    code = "TARGET_ERROR"


class DeviceFault(DeviceError):
    """A passing fault, such as a dropped connection. An input that raised it may or may not have landed."""
