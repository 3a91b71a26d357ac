"""A copy of /etc/pve: the guests' files, storage, replication and mappings."""

from lint.readers import ReaderCase
from lint.test_drbd import corosync

STORAGE = ("zfspool: tank\n\tpool tank\n\nrbd: ceph\n\tpool a\n\nnfs: pair\n\tnodes a,b\n\n"
           "lvm: san\n\tshared 1\n\nlvm: vg\n\tvgname vg\n\nlvmthin: thin\n\tshared 1\n\n"
           "dir: local\n\tpath /var/lib/vz\n")
BOUND = "warning node-bound-guest vm:100"


def rule(nodes, more="\tstrict 1\n"):
    return f"node-affinity: r\n\tresources vm:100\n\tnodes {nodes}\n{more}"


class Guests(ReaderCase):
    name = "pve/nodes/a/qemu-server/100.conf"

    def setUp(self):
        super().setUp()
        self.write("pve/corosync.conf", corosync(*"abc"))
        self.write("pve/storage.cfg", STORAGE)
        self.write("pve/ha/resources.cfg", "vm: 100\n")
        self.write("pve/mapping/pci.cfg", "all\n" + "".join(f"\tmap id=1:2,node={node}\n" for node in "abc")
                   + "\nsome\n\tmap node=a,path=0000:01:00\n")

    def lint(self, text, *options):
        self.write(self.name, text)
        return self.findings(*options, "pve")

    def test_what_ties_a_guest(self):
        for line, words in (
            ("virtio1: vg:vm-100-disk-0", "local storage vg"), ("sata0: size=1G,file=thin:a", "thin"),
            ("efidisk0: tank:a", "not replicated"), ("tpmstate0: local:100/a.raw", "tpmstate0"),
            ("rootfs: volume=vg:a", "rootfs"), ("scsi1: /dev/disk/by-id/x", "passed-through"),
            ("ide2: local:iso/a.iso,media=cdrom", "ISO"), ("ide2: cdrom,media=cdrom", "CD drive"),
            ("hostpci0: 0000:01:00,pcie=1", "PCI"), ("hostpci0: mapping=some", "on b and c"),
            ("usb1: host=046d:c52b", "USB"), ("serial0: /dev/ttyS0", "ttyS0"),
            ("mp0: /srv,mp=/srv", "bind mount"), ("dev0: /dev/dri/card0,gid=44", "card0"),
            ("lxc.mount.entry: /dev/dri dev/dri none bind", "/dev/dri"),
            ("scsi0: pair:100/a.raw", "on c, without the storage pair"),
        ):
            with self.subTest(line):
                self.assert_finds(found := self.lint(f"memory: 512\n{line}\n"), BOUND)
                self.assertIn(words, found[0]["message"])
                self.assertEqual(found[0]["line"], 2)

    def test_what_does_not(self):
        self.assert_finds(self.lint(
            "#usb0: host=1-1\nscsihw: virtio-scsi-pci\nscsi0: ceph:a\nscsi1: san:a\n"
            "scsi2: /dev/mapper/a,shared=1\nide0: none,media=cdrom\nide2: vg:vm-100-cloudinit,media=cdrom\n"
            "unused0: vg:a\nusb0: spice\nusb1: host=spice,usb3=1\nserial0: socket\nhostpci0: mapping=all\n"
            "mp0: /mnt/pve/a,mp=/a,shared=1\ndev0: /dev/net/tun\nlxc.mount.entry: proc proc proc\n\n"
            "[PENDING]\nusb2: host=1-1\n\n[old]\nscsi0: vg:a\n"))

    def test_only_guests_that_are_recovered(self):
        for services, *expected in (("vm: 100\n\tstate stopped\n", BOUND), ("vm: 100\n\tstate ignored\n",),
                                    ("",), ("vm: 7\n", "warning unknown-reference vm:7")):
            self.write("pve/ha/resources.cfg", services)
            self.assert_finds(self.lint("scsi0: vg:a\n"), *expected)

    def test_replication(self):
        jobs = "local: 100-0\n\ttarget b\n\nlocal: 100-1\n\ttarget c\n"
        for text, disk, *expected in ((jobs, "tank:a"), (jobs, "tank:a,replicate=0", BOUND),
                                      (jobs, "vg:a", BOUND), (jobs + "\tdisable\n", "tank:a", BOUND),
                                      (jobs.replace("100-1", "101-0"), "tank:a", BOUND)):
            self.write("pve/replication.cfg", text)
            self.assert_finds(self.lint(f"scsi0: {disk}\n"), *expected)

    def test_rules_say_where_it_may_go(self):
        negative = "\tstrict 1\n\taffinity negative\n"
        for text, *expected in ((rule("a,b"),), (rule("a,b", ""), BOUND), (rule("a:2,b:1,c"), BOUND),
                                (rule("c", negative),), (rule("b", negative), BOUND),
                                (rule("c:1", negative), "error invalid-parameter r", BOUND),
                                (rule("a,b,c", negative), "error invalid-parameter r", BOUND),
                                (rule("a,b", "\tstrict 1\n\taffinity positive\n"),)):
            with self.subTest(text):
                self.write("pve/ha/rules.cfg", text)
                self.assert_finds(self.lint("scsi0: pair:a\n"), *expected)
        self.write("pve/ha/rules.cfg", "")
        self.write("pve/ha/resources.cfg", "vm: 100\n\tgroup g\n\tauto-rebalance 0\n")
        self.write("pve/ha/groups.cfg", "group: g\n\tnodes a\n\trestricted 1\n")
        self.assert_finds(self.lint("usb0: host=1-1\n"))

    def test_what_the_files_do_not_show(self):
        self.assert_finds(self.lint("scsi0: gone:a\n"), "warning unknown-reference vm:100 gone")
        (self.folder / "pve/storage.cfg").unlink()
        (self.folder / "pve/corosync.conf").unlink()
        self.assert_finds(self.lint("scsi0: local-lvm:a\n"), BOUND)
        self.assert_finds(self.lint("scsi0: ceph:a\nscsi1: ceph:b\n"), "warning not-followed vm:100")

    def test_without_corosync_the_folders_name_the_nodes(self):
        (self.folder / "pve/corosync.conf").unlink()
        self.assert_finds(self.lint("scsi0: pair:a\n"))
        self.write("pve/nodes/c/lxc/101.conf", "rootfs: ceph:a\n")
        self.assert_finds(self.lint("scsi0: pair:a\n"), BOUND)

    def test_the_same_however_saved(self):
        self.assert_same_however_saved("#café\ncipassword: x\nscsi0: vg:a\n")
