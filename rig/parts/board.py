"""One node's hardware, as a process outside the node: its power switch, its cable and its watchdog.

The socket `power` takes one line, `on`, `off` or `state`, and answers with the id of the node's first
process (0 if it is off) and the number of resets. The socket `watchdog` speaks the daemon's protocol.
"""

import contextlib
import fcntl
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import time

SIOCSIFFLAGS = 0x8914


def listen(path: str) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen()
    return listener


def ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True)


class Board:
    def __init__(self, name: str) -> None:
        self.name = name
        self.machine: subprocess.Popen[bytes] | None = None
        self.first_process = 0
        self.resets = 0
        self.ordinary_priority = os.sched_getscheduler(0), os.sched_getparam(0)
        self.deadline: float | None = None
        self.feeders: dict[socket.socket, bytes] = {}
        self.watchdog = listen(f"{name}/watchdog")
        self.power = listen(f"{name}/power")

    def note(self, event: str) -> None:
        print(time.strftime("%T"), event, file=sys.stderr, flush=True)
        with open("san/trace", "a") as trace:
            trace.write(f"{self.name} {time.clock_gettime(time.CLOCK_BOOTTIME):.2f} board {event} 0\n")

    def switch_on(self) -> None:
        if self.machine:
            return
        self.note("on")
        os.sched_setscheduler(0, *self.ordinary_priority)  # the node inherits it
        self.machine = subprocess.Popen(
            ["unshare", "--mount", "--pid", "--net", "--uts", "--ipc", "--fork", "--kill-child",
             "setpriv", "--bounding-set", "-sys_boot,-sys_module", "/run/rig/bin/node", "boot", self.name],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert self.machine.stdin and self.machine.stdout
        self.first_process = int(self.machine.stdout.readline())
        # The kernel takes its time to remove the cable of a namespace that has ended.
        subprocess.run(["ip", "link", "delete", self.name], stderr=subprocess.DEVNULL)
        ip("link", "add", "name", self.name, "type", "veth", "peer", "name", "eth0",
           "address", f"02:00:00:00:00:0{self.name[1:]}", "netns", str(self.first_process))
        ip("link", "set", self.name, "master", "switch", "up")
        self.machine.stdin.write(b"cabled\n")
        if self.machine.stdout.readline() != b"up\n":
            sys.exit(f"{self.name} did not boot")
        # Hardware is never late. At the ordinary priority, a very busy machine can make it so.
        if os.environ.get("RIG_PRIORITY"):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(50))

    def switch_off(self, event: str) -> None:
        if not self.machine:
            return
        # The link goes first: a machine without power does not close its connections.
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", self.name.encode(), 0))
        os.kill(self.first_process, signal.SIGKILL)
        self.machine.communicate()
        self.machine, self.first_process, self.deadline = None, 0, None
        for feeder in self.feeders:
            feeder.close()
        self.feeders.clear()
        self.note(event)

    def serve_power(self) -> None:
        with contextlib.suppress(ConnectionError), self.power.accept()[0] as caller:
            order = caller.recv(64).strip()
            if order == b"on":
                self.switch_on()
            elif order == b"off":
                self.switch_off("off")
            caller.sendall(f"{self.first_process} {self.resets}\n".encode())

    def serve_feeder(self, feeder: socket.socket) -> None:
        received = feeder.recv(4096)
        if not received:
            del self.feeders[feeder]
            feeder.close()
            return
        *lines, self.feeders[feeder] = (self.feeders[feeder] + received).split(b"\n")
        for line in lines:
            match line.split():
                case [b"feed", milliseconds] if milliseconds.isdigit():
                    if self.machine:
                        self.deadline = time.monotonic() + int(milliseconds) / 1000
                case [b"disarm"]:
                    self.deadline = None
                case _:
                    print(f"the watchdog ignores {line!r}", file=sys.stderr, flush=True)

    def serve(self) -> None:
        patience = None if self.deadline is None else max(0, self.deadline - time.monotonic())
        ready = select.select([*self.feeders, self.watchdog, self.power], [], [], patience)[0]
        if self.deadline is not None and time.monotonic() >= self.deadline:
            self.resets += 1
            self.switch_off("reset")
        elif ready and ready[0] is self.power:
            self.serve_power()
        elif ready and ready[0] is self.watchdog:
            self.feeders[self.watchdog.accept()[0]] = b""
        elif ready:
            self.serve_feeder(ready[0])


def main() -> None:
    board = Board(sys.argv[1])
    print("ready", flush=True)
    while True:
        board.serve()


if __name__ == "__main__":
    main()
