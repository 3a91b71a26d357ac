"""As much of systemd's D-Bus interface as it takes to start, stop and watch units."""

import contextlib
import re
import struct
import threading
from dataclasses import dataclass, field

from ha.fake_systemd import FakeSystemd, padded, reply, with_string

ERRORS = "org.freedesktop.systemd1."


@dataclass
class Unit:
    active: str = "inactive"
    job: bool = False
    processes: int = 0
    kill_mode: str = "control-group"
    # By method, the pairs of `active` and `job` that the next looks find. The last one stays.
    courses: dict = field(default_factory=lambda: {
        "StartUnit": [("inactive", True), ("activating", True), ("active", False)],
        "StopUnit": [("active", True), ("deactivating", True), ("inactive", False)]})
    course: list = field(default_factory=list)

    def look(self):
        if self.course:
            self.active, self.job = self.course.pop(0)


def variant(data, value):
    if isinstance(value, str):
        return with_string(data + b"\1s\0", value)
    return with_string(padded(data + b"\4(uo)\0", 8) + struct.pack("<I", value), "/job")


def array(items, add):
    data = b""
    for item in items:
        data = add(padded(data, 8), item)
    return padded(struct.pack("<I", len(data)), 8) + data


def error(serial, name, text):
    fields = padded(with_string(b"\4\1s\0", name), 8) + b"\5\1u\0" + struct.pack("<I", serial)
    fields += b"\10\1g\0\1s\0"
    body = with_string(b"", text)
    return padded(b"l\3\1\1" + struct.pack("<III", len(body), serial, len(fields)) + fields, 8) + body


def take_string(data, at):
    at += -at % 4
    (size,) = struct.unpack_from("<I", data, at)
    return data[at + 4:at + 4 + size].decode(), at + 5 + size


def read_call(stream):
    """Its serial number, path and method, and its arguments, which are texts."""
    body_size, serial, fields_size = struct.unpack("<4xIII", stream.read(16))
    data, fields, at = stream.read(fields_size + -fields_size % 8), {}, 0
    while at < fields_size:
        if data[at + 2:at + 3] == b"g":
            at += 6 + data[at + 4]
        else:
            fields[data[at]], at = take_string(data, at + 4)
        at += -at % 8
    body, arguments, at = stream.read(body_size), [], 0
    while at < body_size:
        text, at = take_string(body, at)
        arguments.append(text)
    return serial, fields[1], fields[3], arguments


class FakeUnits(FakeSystemd):
    def __init__(self, path):
        self.units = {}
        self.orders = []
        self.system_state = "running"
        self.hang_ups = 0  # so many of the next calls lose their connection
        self.refusal = None  # the error that each order gets
        super().__init__(path)

    def serve(self):
        with contextlib.suppress(OSError):  # it is closed
            while True:
                threading.Thread(target=self.converse, args=[self.listener.accept()[0]], daemon=True).start()

    def converse(self, caller):
        with contextlib.suppress(OSError, struct.error), caller, caller.makefile("rb") as stream:
            self.admit(caller, stream)
            while True:
                serial, path, method, arguments = read_call(stream)
                if method == "Hello":
                    caller.sendall(reply(serial, b"s", with_string(b"", ":1.1")))
                elif self.hang_ups:
                    self.hang_ups -= 1
                    return
                elif method in ("Get", "GetAll"):
                    caller.sendall(reply(serial, *self.properties(path, *arguments)))
                else:
                    caller.sendall(self.obey(serial, method, *arguments))

    def properties(self, path, interface, key=None):
        if interface.endswith(".Manager"):
            return b"v", variant(b"", {"SystemState": self.system_state}[key])
        name = re.sub("_(..)", lambda match: chr(int(match[1], 16)), path.rpartition("/")[2])
        unit = self.units.get(name, Unit())
        if key:
            return b"v", variant(b"", {"KillMode": unit.kill_mode, "Result": "exit-code"}[key])
        unit.look()
        values = {"Id": name, "LoadState": "loaded" if name in self.units else "not-found",
                  "ActiveState": unit.active, "SubState": "sub", "Job": int(unit.job)}
        return b"a{sv}", array(values, lambda data, key: variant(with_string(data, key), values[key]))

    def obey(self, serial, method, name, *mode):
        if self.refusal:
            return error(serial, self.refusal, "Refused.")
        if not (unit := self.units.get(name)):
            return error(serial, ERRORS + "NoSuchUnit", f"Unit {name} not found.")
        if method == "GetUnitProcesses":
            return reply(serial, b"a(sus)", array(range(unit.processes), lambda data, pid: with_string(
                padded(with_string(data, "/group"), 4) + struct.pack("<I", pid), "server")))
        self.orders.append(" ".join([method, name, *mode]))
        if method == "ResetFailedUnit":
            unit.active = "inactive"
            return reply(serial, b"", b"")
        unit.course = list(unit.courses[method])
        return reply(serial, b"o", with_string(b"", "/job"))
