"""What the command lines of the rig and the lab share."""

import argparse
import contextlib
import json
import shlex
from collections.abc import Callable

from .room import RigError


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def as_text(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f" {name}{as_text(inner)}" for name, inner in value.items())
    if isinstance(value, list):
        return "".join(f"\n {as_text(item)}" for item in value)
    return f" {json.dumps(value)}"


def read_commands(prompt: str, obey: Callable[[list[str]], None]) -> None:
    """Returns at `quit`, or at the end of the input."""
    import readline  # noqa: F401 (gives input() a history)
    with contextlib.suppress(EOFError):
        while (line := input(f"{prompt}> ").strip()) not in ("quit", "exit"):
            try:
                obey(shlex.split(line))
            except (RigError, ValueError) as error:
                print(error)
            except KeyboardInterrupt:
                print()
