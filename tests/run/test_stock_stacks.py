"""What breaks a stack of the stock agents, inside fresh namespaces. With --force, the harm must show."""

from run import test_stock_races as races
from support import STOCK_AGENTS, needs

MOUNTS = """
true_() { fs "$@" device=vol fstype=tmpfs directory="$D/vol"; }
bind_() { fs "$@" device="$D/vol" directory="$D/bind" fstype=none options=bind force_unmount=safe; }
child() { fs "$@" device=child fstype=tmpfs directory="$D/vol/.child"; }
code() { "$@" && printf '0 ' || printf '%s ' $?; }
mounted() { mountpoint -q "$1" && echo mounted || echo absent; }
source_of() { findmnt -rn -o SOURCE "$1" | sed 's/\\[.*//'; }
"""


@needs("unshare", "findmnt", "fuser", STOCK_AGENTS / "heartbeat/Filesystem")
class Mounts(races.Namespaces):
    def said(self, script):
        return self.inside(MOUNTS + script).stdout.splitlines()

    def test_a_true_mount_does_not_stop_under_its_bind_mount(self):
        self.assertEqual(self.said("""
            true_ start; bind_ start
            cd "$D/bind"; sleep 300 >&- & user=$!; cd /
            code true_ stop; kill -0 $user; mounted "$D/vol"
            kill $user; wait $user || :
            code true_ stop --cascade; mounted "$D/vol"; mounted "$D/bind"
            """), ["78 mounted", "0 absent", "absent"])

    def test_stops_at_the_same_time_keep_their_order(self):
        trial = 'true_ start; bind_ start; together "true_ stop" "bind_ stop"; mounted "$D/vol"\n'
        for line in self.said(trial * races.TRIALS):
            self.assertIn(line, ("0 0 absent", "78 0 mounted"))

    def test_a_true_mount_does_not_cover_a_bind_source(self):
        self.assertEqual(self.said("""
            bind_ start; code true_ start; mounted "$D/vol"
            code true_ start --force; source_of "$D/bind"
            """), ["78 absent", "0 disk"])

    def test_starts_at_the_same_time_never_leave_a_stale_bind(self):
        trial = 'together "true_ start" "bind_ start"; source_of "$D/bind"; bind_ stop; true_ stop\n'
        for line in self.said(trial * races.TRIALS):
            self.assertIn(line, ("0 0 vol", "78 0 disk"))

    def test_a_mount_point_keeps_its_device(self):
        self.assertEqual(self.said("""
            true_ start; code fs start device=other fstype=tmpfs directory="$D/alias"
            code true_ start; mounts
            umount "$D/vol"
            code fs start device=other fstype=tmpfs directory="$D/alias"; source_of "$D/vol"
            """), ["78 0 1", "0 other"])

    def test_a_parent_does_not_hide_its_child(self):
        self.assertEqual(self.said("""
            child start; code true_ start; mounted "$D/vol/.child"
            code true_ start --force; mounted "$D/vol/.child"
            """), ["78 mounted", "0 absent"])

    def test_a_manual_umount_frees_the_stack(self):
        said = self.said('true_ start; bind_ start; umount "$D/bind"; code true_ stop; mounts')
        self.assertEqual(said, ["0 0"])


@needs("unshare", "ip", STOCK_AGENTS / "heartbeat/IPaddr2")
class Addresses(races.Namespaces):
    def test_an_address_keeps_its_netmask(self):
        done = self.inside(races.Addresses.LINK + """
            add() {
                "$OCF_RUN" ocf:heartbeat:IPaddr2 start ip=192.0.2.10 nic=test0 "$@" >&2 && code=0 || code=$?
                echo "$code $(addresses)"
            }
            add cidr_netmask=24 arp_count=1; add cidr_netmask=25; add cidr_netmask=255.255.255.0; add
            add cidr_netmask=25 --force""")
        self.assertEqual(done.stdout.splitlines(), ["0 1", "78 1", "0 1", "0 1", "0 2"], done.stderr)
        self.assertIn("with 192.0.2.0/24 in place of 192.0.2.0/25", done.stderr)
