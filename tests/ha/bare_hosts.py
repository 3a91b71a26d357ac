"""Hosts of the rig that have nothing but ocfkit, etcd, a watchdog and a stand-in for systemd."""

import json
import re
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from ha.rigging import room, settings
from support import SOURCE

FOLDER = "/var/lib/ocf-ha-member"
FLOATING = "192.0.2.100"
CONFIGURATION = f"""# The shop.
[cluster]  # quick, for the test
fence_timeout = "5s"

[service.web.resource.address]
agent = "ocf:heartbeat:IPaddr2"
params = {{ ip = "{FLOATING}", cidr_netmask = "24", nic = "eth0" }}

[service.idle.resource.mark]
agent = "ocf:ocfkit:marker"
params = {{ file = "/run/idle" }}
"""

BOOT = """disk=/run/rig/$(hostname)/disk
mkdir -p $disk/etc/default $disk/work $disk/lib
printf 'ETCD_ELECTION_TIMEOUT=300\\nETCD_HEARTBEAT_INTERVAL=30\\n' >$disk/etc/default/ocf-ha-etcd
mount -n -t overlay -o lowerdir=/etc,upperdir=$disk/etc,workdir=$disk/work,index=off etc /etc
mount -n --bind $disk/lib /var/lib
systemctl boot"""


def address(host):
    return f"192.0.2.{host[1:]}"


def watchdog(host):
    return "--watchdog", f"/run/rig/{host}/watchdog"


class HostsCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        if reason := room.obstacle():
            self.skipTest(reason)
        self.room = room.Room(settings.Settings(runs_ocf_ha=False, raises_priority=room.may_raise_priority()))
        self.addCleanup(self.room.close)
        self.room.env["UNITS"] = str(SOURCE / "packaging/systemd")
        self.room.run("install", str(SOURCE / "tests/ha/systemctl"), "/run/rig/bin")
        self.room.run("ln", "-s", "/run/rig/build/bin/ocf-ha", "/run/rig/bin")
        self.hosts = set()

    def logs(self):
        tails = {log: log.read_text(errors="replace").splitlines()[-15:]
                 for log in sorted(self.room.folder.glob("n?/ocf-ha*.log"))}
        return "".join(f"\n{log.parent.name} {log.stem}: {line[:300]}"
                       for log in tails for line in tails[log] if "pkg/flags" not in line)

    def until(self, condition, what):
        deadline = time.monotonic() + 120
        while not (answer := condition()):
            if time.monotonic() > deadline:
                self.fail(f"gave up waiting for {what}{self.logs()}")
            time.sleep(0.25)
        return answer

    def at_once(self, *actions):
        with ThreadPoolExecutor() as pool:
            return [each.result() for each in [pool.submit(action) for action in actions]]

    def boot(self, *hosts):
        for host in hosts:
            if not (self.room.folder / host).exists():
                self.add_board(host)
            self.hosts.add(host)
            self.room.power_on(host)
            self.sh(host, BOOT)

    def add_board(self, host):
        self.room.run("sh", "-ec", f"""cd /run/rig; mkdir -p {host}/disk
            setsid --fork {sys.executable} -IS {room.PARTS}/board.py {host} \\
                </dev/null >{host}/board.log 2>&1""")
        self.until(lambda: "ready" in self.room.read(f"{host}/board.log"), f"the board of {host}")

    def reinstall(self, host):
        self.room.power_off(host)
        self.room.run("rm", "-rf", f"/run/rig/{host}/disk")
        self.boot(host)

    def sh(self, host, script, stdin=""):
        return self.room.run("sh", "-ec", script, node=host, stdin=stdin)

    def ha(self, host, *words, status=0, stdin=""):
        done = self.room.attempt("ocf-ha", *words, node=host, stdin=stdin)
        said = done.stdout + done.stderr
        if status is not None and done.returncode != status:
            self.fail(f"ocf-ha {' '.join(words)} gave {done.returncode} on {host}: {said}{self.logs()}")
        return said

    def refused(self, host, words, reason):
        self.assertIn(reason, said := self.ha(host, *words, status=1))
        return said

    def interrupted(self, host, *words):
        """Kills the command before and after each of its calls of systemctl, and repeats it."""
        self.sh(host, "rm -f /run/interrupted-*")
        for kills in range(100):
            done = self.room.attempt("sh", "-c", 'sh -c \'INTERRUPT=$$ exec ocf-ha "$@"\' - "$@"; exit', "-",
                                     *words, node=host)
            if done.returncode != 128 + 9:
                self.assertEqual(done.returncode, 0, f"{done.stdout}{done.stderr}{self.logs()}")
                self.assertGreater(kills, 5)
                return done.stdout
        self.fail("it never ends")

    def token(self, host, *flags):
        """The words that follow ocf-ha."""
        return self.ha(host, "token", *flags).split()[1:]

    def form(self):
        """Two nodes and the witness n3."""
        self.boot("n1", "n2", "n3")
        self.sh("n1", "install -D /dev/stdin /etc/ocf-ha/services.toml", stdin=CONFIGURATION)
        said = self.ha("n1", "init", "--address", address("n1"), *watchdog("n1"))
        second, third = (line.split() for line in re.findall(r"ocf-ha (join .*)", said))
        self.ha("n2", *second, *watchdog("n2"))
        return self.ha("n3", *third)

    def seats(self, host):
        """Of the members that answer. Empty without a quorum."""
        rows = re.findall(r"(?m)^(n\d) +\S+ +\w+ +(\w+) +answers$", self.ha(host, "members", status=None))
        return {name: seat.replace("leader", "voter") for name, seat in rows}

    def await_seats(self, host, **seats):
        self.until(lambda: self.seats(host) == seats, f"the seats {seats}")

    def status(self, host):
        done = self.room.attempt("ocf-ha", "status", "--json", node=host)
        return json.loads(done.stdout or '{"nodes": [], "services": [], "warnings": []}')

    def await_nodes(self, host, *nodes):
        self.until(lambda: [each["name"] for each in self.status(host)["nodes"]
                            if each["heard"] and each["state"] == "online"] == list(nodes), f"{nodes} online")

    def await_services(self, host):
        """As they are after `ocf-ha stop idle`."""
        self.until(lambda: {each["name"]: each["state"] for each in self.status(host)["services"]}
                   == {"idle": "stopped", "web": "started"}, "the requests to hold")

    def holders(self):
        """The hosts that have the floating address. There is never more than one."""
        found = [host for host in self.hosts
                 if FLOATING in self.room.attempt("ip", "address", node=host).stdout]
        self.assertLessEqual(len(found), 1, self.logs())
        return found

    def await_holder(self, host):
        self.until(lambda: self.holders() == [host], f"the address on {host}")

    def watch_address(self, host):
        """Gives a function that says whether the address has been taken off the host since."""
        self.sh(host, "setsid --fork ip monitor address >/run/addresses 2>&1 </dev/null")
        return lambda: FLOATING in self.sh(host, "cat /run/addresses")

    def etcdctl(self, host, *words):
        return self.room.attempt(
            "etcdctl", f"--endpoints=https://{address(host)}:2579", f"--cacert={FOLDER}/authority.crt",
            f"--cert={FOLDER}/member.crt", f"--key={FOLDER}/member.key", *words, node=host)

    def etcd_id(self, host):
        status = json.loads(self.etcdctl(host, "endpoint", "status", "--write-out=json").stdout)
        return f"{status[0]['Status']['header']['member_id']:x}"
