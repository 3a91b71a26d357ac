"""The guests, with what the host provides for them: etcd, a shared disk, a power switch and a client."""

import contextlib
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import network
from .guest import Guest
from .host import run
from .judge import Acknowledgement, acknowledgement_in
from .network import CLIENT_PORT, ETCD, GUESTS, HOST, POWER_PORT


class Room:
    """Its guests are off at first. The disks and etcd are new, or as `save` has left them in `saved`."""

    def __init__(self, image: Path, saved: Path | None) -> None:
        self.folder = Path(tempfile.mkdtemp(dir="/run"))
        self.guests = {name: Guest(name, image, self.folder) for name in GUESTS}
        self.datagrams: list[tuple[bytes, float]] = []
        self.fenced: list[str] = []
        if saved:
            run("cp", "--archive", saved / "etcd", saved / "shared.raw", self.folder)
        else:
            run("truncate", "--size=64M", self.folder / "shared.raw")
        network.heal()
        self.etcd = self.start_etcd()
        self.client = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.client.bind((HOST, CLIENT_PORT))
        self.switch = socket.create_server((HOST, POWER_PORT))
        self.servers = [threading.Thread(target=job, daemon=True) for job in (self.hear, self.serve_power)]
        for server in self.servers:
            server.start()
        self.on_each(GUESTS, lambda guest: guest.make_disks(saved))

    def start_etcd(self) -> "subprocess.Popen[bytes]":
        command = ["etcd", "--data-dir", "etcd", "--logger", "zap",
                   "--listen-client-urls", ETCD, "--advertise-client-urls", ETCD]
        with (self.folder / "etcd.log").open("a") as log:
            return subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log,
                                    stderr=log, start_new_session=True)

    def hear(self) -> None:
        while datagram := self.client.recv(256):
            self.datagrams.append((datagram, time.monotonic()))

    def serve_power(self) -> None:
        """Answers fence_lab."""
        with contextlib.suppress(OSError):  # the room is closed
            while True:
                with self.switch.accept()[0] as caller, contextlib.suppress(ConnectionError):
                    if (name := caller.recv(64).decode().strip()) in self.guests:
                        self.fenced.append(name)
                        self.guests[name].power_off()
                        caller.sendall(b"off\n")

    def acknowledgements(self) -> list[Acknowledgement]:
        return [acknowledgement_in(datagram, arrival) for datagram, arrival in self.datagrams[:]]

    def on_each(self, names: Iterable[str], action: Callable[[Guest], object]) -> None:
        """At the same time."""
        with ThreadPoolExecutor() as pool:
            list(pool.map(action, [self.guests[name] for name in names]))

    def running(self) -> list[str]:
        return [name for name, guest in self.guests.items() if guest.is_on()]

    def save(self, target: Path) -> None:
        """All that a guest notices of this later is that its connections to etcd are reset."""
        self.on_each(self.running(), Guest.hang_up)
        self.on_each(self.running(), Guest.pause)
        self.on_each(self.running(), lambda guest: guest.save(target))
        self.etcd.kill()
        self.etcd.wait()
        run("cp", "--archive", "--sparse=always", "etcd", "shared.raw", target, cwd=self.folder)

    def resume(self, saved: Path) -> None:
        self.on_each(GUESTS, lambda guest: guest.load(saved))
        self.on_each(self.running(), Guest.resume)

    def keep_logs(self, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        for log in *self.folder.glob("*.console"), *self.folder.glob("*.log"):
            shutil.copy(log, target)
        lines = [f"{each.time:.2f} {each.line()}\n" for each in self.acknowledgements()]
        (target / "acknowledgements").write_text("".join(lines))

    def close(self) -> None:
        self.on_each(GUESTS, Guest.power_off)
        self.etcd.kill()
        self.etcd.wait()
        for listener, server in zip((self.client, self.switch), self.servers):
            with contextlib.suppress(OSError):  # a datagram socket complains, but wakes its reader
                listener.shutdown(socket.SHUT_RDWR)
            server.join()
            listener.close()
        shutil.rmtree(self.folder)
