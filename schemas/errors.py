"""The one family of errors that users see. Each names its cause and the next step."""


class TapatlasError(Exception):
    """An error that a command prints as its cause and the next step, and ends on with `exit_status`."""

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


class NewerFormat(InputError):
    """A file is from a newer release. Reading on could give a wrong result."""

    @classmethod
    def of(cls, file: object, version: int) -> "NewerFormat":
        return cls(f"{file} has format version {version}, from a newer release.", "Upgrade tapatlas.")


class StorageError(TapatlasError):
    """Output could not be written. Files that were written earlier are unchanged."""


class DeviceError(TapatlasError):
    """The phone or browser cannot be used until a person acts, say by unlocking it."""

    code = "TARGET_ERROR"


class DeviceFault(DeviceError):
    """A temporary fault, such as a dropped connection. A tap that raised it may or may not have reached the app."""


def how_to_install(extra: str) -> str:
    """Return the next step for a user who lacks one of the package's extras."""
    return f"Install tapatlas again as you did, with `{extra}` among its extras. From a clone: pip install '.[{extra}]'"
