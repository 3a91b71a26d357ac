"""One virtual machine: its QEMU, its disks, and a shell on it."""

import json
import queue
import shlex
import subprocess
import threading
import time
from pathlib import Path
from typing import IO, Literal

from rig.cluster import Json
from rig.room import RigError

from .host import run
from .network import GUESTS, address

PATIENCE = 300

OWN_DISK, SHARED_DISK = "/dev/vdb", "/dev/vdc"

# Most of these only save time. With fixed addresses, QEMU translates a program once, and not at each start.
KERNEL_FLAGS = ("console=ttyS0 quiet panic=-1 net.ifnames=0 ipv6.disable=1 mitigations=off norandmaps "
                "nokaslr cryptomgr.notests init_on_alloc=0 audit=0 apparmor=0 nowatchdog no_timer_check "
                "tsc=reliable")
MACHINE = ["-accel", "tcg,tb-size=256", "-m", "384", "-nodefaults", "-display", "none",
           "-device", "virtio-rng-pci", "-device", "i6300esb",
           "-action", "watchdog=reset", "-action", "reboot=shutdown"]

Ending = Literal["watchdog", "reboot", "shutdown", "power cut", "crash"]


class Guest:
    """It is off at first, and stays off after a reset."""

    def __init__(self, name: str, image: Path, folder: Path) -> None:
        self.name, self.image, self.folder = name, image, folder
        self.console = folder / f"{name}.console"
        self.qemu: subprocess.Popen[str] | None = None
        self.answers: queue.Queue[Json] = queue.Queue()
        self.ending: Ending | None = None  # why it went off, until it is on again
        self.ended = 0.0
        self.boots = 0

    def make_disks(self, saved: Path | None) -> None:
        for disk in "root", "own":
            if saved and (earlier := saved / f"{self.name}.{disk}").exists():
                below: list[str | Path] = ["-F", "qcow2", "-b", earlier]
            elif disk == "root":
                below = ["-F", "raw", "-b", self.image / "root.raw"]
            else:
                below = ["-o", "size=400M"]
            run("qemu-img", "create", "-f", "qcow2", *below, self.folder / f"{self.name}.{disk}")

    def command_line(self) -> list[str]:
        # What a guest has sent to a disk survives it, as the host's cache does.
        drive = "if=virtio,cache=unsafe,file="
        mac = f"02:00:00:00:00:0{GUESTS.index(self.name) + 1}"
        return ["qemu-system-x86_64", *MACHINE, "-qmp", "stdio",
                "-kernel", f"{self.image}/kernel", "-initrd", f"{self.image}/initramfs",
                "-append", f"{KERNEL_FLAGS} systemd.hostname={self.name} lab_address={address(self.name)}",
                "-drive", f"{drive}{self.name}.root", "-drive", f"{drive}{self.name}.own",
                "-drive", f"{drive}shared.raw,format=raw,file.locking=off",
                "-netdev", f"tap,id=cable,ifname={self.name},script=no,downscript=no",
                "-device", f"virtio-net-pci,netdev=cable,romfile=,mac={mac}",
                "-chardev", f"file,id=log,path={self.console.name},append=on", "-serial", "chardev:log"]

    def power_on(self, *flags: str) -> None:
        if self.is_on():
            return
        self.ending, self.answers = None, queue.Queue()
        self.boots += 1
        with self.console.open("a") as console:
            print(f"--- {time.strftime('%T')} power on", file=console, flush=True)
            self.qemu = subprocess.Popen([*self.command_line(), *flags], cwd=self.folder, text=True,
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=console,
                                         start_new_session=True)
        threading.Thread(target=self.listen, args=[self.qemu], daemon=True).start()
        self.ask("qmp_capabilities")

    def listen(self, qemu: "subprocess.Popen[str]") -> None:
        assert qemu.stdout
        ending: Ending | None = None
        for message in map(json.loads, qemu.stdout):
            if message.get("event") == "WATCHDOG":
                ending = "watchdog"
            elif message.get("event") == "SHUTDOWN":
                ending = ending or ("reboot" if message["data"]["reason"] == "guest-reset" else "shutdown")
            elif "return" in message or "error" in message:
                self.answers.put(message)
        was_killed = qemu.wait() == -9
        self.hang_up()
        self.answers.put({"error": f"QEMU has ended: {self.log(5)}"})
        self.ended = time.monotonic()
        self.ending = ending or ("power cut" if was_killed else "crash")

    def ask(self, command: str, arguments: Json | None = None) -> Json:
        if not (self.is_on() and self.qemu and self.qemu.stdin):
            raise RigError(f"{self.name} is off: {self.log(5)}")
        request = {"execute": command, "arguments": arguments or {}}
        print(json.dumps(request), file=self.qemu.stdin, flush=True)
        if "error" in (answer := self.answers.get()):
            raise RigError(f"{command} failed on {self.name}: {answer['error']}")
        return dict(answer["return"])

    def is_on(self) -> bool:
        return self.qemu is not None and self.ending is None

    def power_off(self) -> None:
        while self.qemu and self.is_on():
            self.qemu.kill()
            time.sleep(0.02)

    def pause(self) -> None:
        """Its clocks and its watchdog pause too."""
        self.ask("stop")

    def resume(self) -> None:
        self.ask("cont")

    def await_migration(self) -> None:
        while (status := self.ask("query-migrate").get("status")) != "completed":
            if status == "failed":
                raise RigError(f"the memory of {self.name} could not be copied: {self.log(5)}")
            time.sleep(0.1)

    def save(self, target: Path) -> None:
        """Moves a paused guest's memory and disks there."""
        self.ask("migrate-set-parameters", {"max-bandwidth": 2**40})
        self.ask("migrate", {"uri": f"exec:cat >{self.name}.memory"})
        self.await_migration()
        self.power_off()
        run("mv", *(f"{self.name}.{part}" for part in ("memory", "root", "own")), target, cwd=self.folder)

    def load(self, saved: Path) -> None:
        """It is then paused, or still off if it was off."""
        if (memory := saved / f"{self.name}.memory").exists():
            self.power_on("-S", "-incoming", f"exec:cat {shlex.quote(str(memory))}")
            self.await_migration()

    def ssh(self, *flags: str) -> list[str]:
        options = ["BatchMode=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null",
                   "LogLevel=error", "KexAlgorithms=curve25519-sha256", "ConnectTimeout=60",
                   "ControlMaster=auto", "ControlPersist=yes",
                   f"ControlPath={self.folder}/{self.name}.{self.boots}"]
        return ["ssh", "-F", "none", "-i", f"{self.image}/key", *(f"-o{option}" for option in options),
                *flags, f"root@{address(self.name)}"]

    def hang_up(self) -> None:
        subprocess.run(self.ssh("-O", "exit"), stdin=subprocess.DEVNULL, capture_output=True)

    def attempt(self, script: str, stdin: IO[bytes] | None = None) -> subprocess.CompletedProcess[str]:
        """Runs a shell script, which ends at its first failing command."""
        if not self.is_on():
            return subprocess.CompletedProcess(script, 255, "", f"{self.name} is off\n")
        try:
            return subprocess.run([*self.ssh(), f"set -e; PATH=/usr/sbin:/usr/bin\n{script}"], text=True,
                                  errors="replace", stdin=stdin or subprocess.DEVNULL, capture_output=True,
                                  timeout=PATIENCE)
        except subprocess.TimeoutExpired as error:
            raise RigError(f"{self.name} did not finish: {script}") from error

    def run(self, script: str, stdin: IO[bytes] | None = None) -> str:
        done = self.attempt(script, stdin)
        if done.returncode != 0:
            raise RigError(f"on {self.name}, {script} gave {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def log(self, lines: int) -> str:
        text = self.console.read_text(errors="replace") if self.console.exists() else ""
        return "\n".join(text.splitlines()[-lines:])
