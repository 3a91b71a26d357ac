"""Duplicate starts of the stock Filesystem and address agents, inside fresh namespaces."""

import os
import subprocess
import unittest

from support import OCF_RUN, STOCK_AGENTS, Case, needs

TRIALS = 3

# Filesystem's stop may kill whatever it sees, so it must see nothing but the test.
UNSHARE = ["unshare", *([] if os.geteuid() == 0 else ["--user", "--map-root-user"]), "--mount", "--pid",
           "--net", "--fork", "--mount-proc", "--kill-child"]

PRELUDE = """set -eu
[ $$ = 1 ]
mkdir disk && mount -t tmpfs disk disk
D=$PWD/disk
mkdir "$D/vol" "$D/source" && ln -s vol "$D/alias"
fs() { "$OCF_RUN" ocf:heartbeat:Filesystem "$@" >&2; }
mounts() { findmnt -rn -o TARGET | grep -cxF "$D/vol" || :; }
addresses() { ip -o addr show dev test0 | grep -c ' 192.0.2.10/' || :; }
together() {
    eval "$1" & first=$!
    eval "$2" & second=$!
    for job in $first $second; do wait "$job" && printf '0 ' || printf '%s ' $?; done
}
"""


class Namespaces(Case):
    def setUp(self):
        super().setUp()
        probe = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
        if probe.returncode != 0:
            raise unittest.SkipTest(f"no namespaces: {probe.stderr.strip()}")

    def inside(self, script):
        done = self.call(*UNSHARE, "sh", "-c", PRELUDE + script, timeout=300, OCF_RUN=OCF_RUN,
                         MODPROBE="true", HA_RSCTMP=str(self.folder / "state"))
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def race(self, one, other, count, stop, setup=""):
        """Both starts must succeed, and make one thing that a single stop removes."""
        trial = f"together '{one}' '{other}'; printf '%s ' $({count}); {stop}; {count}\n"
        done = self.inside(setup + trial * TRIALS)
        self.assertEqual(done.stdout, "0 0 1 0\n" * TRIALS, done.stderr)


@needs("unshare", "findmnt", "fuser", STOCK_AGENTS / "heartbeat/Filesystem")
class Mounts(Namespaces):
    TMPFS = "device=vol fstype=tmpfs"
    BIND = "device=$D/source fstype=none options=bind force_unmount=safe"

    def mount_twice(self, source, spelling):
        self.race(f"fs start {source} directory=$D/vol", f"fs start {source} directory=$D/{spelling}",
                  "mounts", f"fs stop {source} directory=$D/{spelling}")

    def test_tmpfs_same(self):
        self.mount_twice(self.TMPFS, "vol")

    def test_tmpfs_slash(self):
        self.mount_twice(self.TMPFS, "/./vol/")

    def test_tmpfs_symlink(self):
        self.mount_twice(self.TMPFS, "alias")

    def test_bind_same(self):
        self.mount_twice(self.BIND, "vol")

    def test_bind_slash(self):
        self.mount_twice(self.BIND, "/./vol/")

    def test_bind_symlink(self):
        self.mount_twice(self.BIND, "alias")

    def test_a_stop_from_inside_the_mount_does_not_kill_its_runner(self):
        done = self.inside(f"""fs start {self.TMPFS} directory=$D/vol
            env -C "$D/vol" "$OCF_RUN" ocf:heartbeat:Filesystem stop {self.TMPFS} directory=$D/vol >&2
            mounts""")
        self.assertEqual(done.stdout, "0\n")


@needs("unshare", "ip", STOCK_AGENTS / "heartbeat/IPaddr2", STOCK_AGENTS / "heartbeat/IPaddr")
class Addresses(Namespaces):
    LINK = "ip link add test0 type veth peer name test1; ip link set test0 up; ip link set test1 up\n"

    def add_twice(self, other_type):
        one, other = (f'"$OCF_RUN" ocf:heartbeat:{name} ACTION ip=192.0.2.10 nic=test0 cidr_netmask=24 >&2'
                      for name in ("IPaddr2", other_type))
        self.race(one.replace("ACTION", "start"), other.replace("ACTION", "start"), "addresses",
                  one.replace("ACTION", "stop"), self.LINK)

    def test_same_agent(self):
        self.add_twice("IPaddr2")

    def test_two_agent_types(self):
        self.add_twice("IPaddr")


@needs("unshare")
class PidNamespaces(Namespaces):
    def test_an_orphan_in_an_inner_namespace_keeps_its_lock(self):
        done = self.inside("""
            marker() { "$OCF_RUN" ocf:ocfkit:marker "$@" file="$D/file" >&2 && echo 0 || echo $?; }
            mkfifo "$D/killed"
            unshare --pid --fork sh -c '
                "$OCF_RUN" ocf:ocfkit:marker start file="$0/file" delay=300 --timeout 1h &
                until line=$(grep -hs ^agent "$OCF_RUN_DIR"/claims/*); do sleep 0.01; done
                kill -9 $!; wait $!; echo >"$0/killed"
                read -r _ <"$0/killed"; set -- $line; kill -9 "-$2"; sleep 300' "$D" &
            read -r _ <"$D/killed"
            marker monitor --no-wait
            echo >"$D/killed"
            marker monitor --wait 30s""")
        self.assertEqual(done.stdout.split(), ["75", "7"], done.stderr)
