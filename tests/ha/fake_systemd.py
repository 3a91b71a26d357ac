"""As much of systemd's D-Bus interface as it takes to list jobs, on a socket of the test's."""

import socket
import struct
import threading


def padded(data, boundary):
    return data + bytes(-len(data) % boundary)


def with_string(data, text):
    return padded(data, 4) + struct.pack("<I", len(text)) + text.encode() + b"\0"


def list_of(jobs):
    """An array of (id, unit, type, state, the job's path, the unit's path)."""
    data = b""
    for number, (unit, kind) in enumerate(jobs, 1):
        data = padded(data, 8) + struct.pack("<I", number)
        for text in unit, kind, "waiting", "/job", "/unit":
            data = with_string(data, text)
    return padded(struct.pack("<I", len(data)), 8) + data


def reply(serial, signature, body):
    fields = b"\5\1u\0" + struct.pack("<I", serial)  # the call that it answers
    fields += b"\10\1g\0" + bytes([len(signature)]) + signature + b"\0"
    return padded(b"l\2\1\1" + struct.pack("<III", len(body), serial, len(fields)) + fields, 8) + body


class FakeSystemd:
    """`jobs` are pairs of a unit and a type. While it is None, a caller gets no answer at all."""

    def __init__(self, path):
        self.jobs = []
        self.listener = socket.create_server(str(path), family=socket.AF_UNIX)
        threading.Thread(target=self.serve, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def serve(self):
        try:
            while True:
                with self.listener.accept()[0] as caller, caller.makefile("rb") as stream:
                    if self.jobs is None:
                        stream.read()
                    else:
                        self.admit(caller, stream)
                        self.answer(caller, stream)
        except OSError:  # it is closed
            pass

    def admit(self, caller, stream):
        accepted = b"OK " + b"1" * 32
        while (line := stream.readline().strip(b"\0\r\n")) not in (b"BEGIN", b""):
            answers = {b"AUTH EXTERNAL": b"DATA", b"NEGOTIATE_UNIX_FD": b"AGREE_UNIX_FD"}
            caller.sendall(answers.get(line, accepted) + b"\r\n")

    def answer(self, caller, stream):
        while head := stream.read(16):
            body_size, serial, fields_size = struct.unpack("<4xIII", head)
            call = stream.read(fields_size + -fields_size % 8 + body_size)
            if b"Hello\0" in call:
                caller.sendall(reply(serial, b"s", with_string(b"", ":1.1")))
            elif all(name in call for name in (b"/org/freedesktop/systemd1\0", b"ListJobs\0",
                                               b"org.freedesktop.systemd1.Manager\0")):
                caller.sendall(reply(serial, b"a(usssoo)", list_of(self.jobs)))
