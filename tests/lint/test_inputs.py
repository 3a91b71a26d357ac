"""Which files of a folder are checked, which are named as skipped, and which are none of ours."""

import json

from lint.readers import ReaderCase
from lint.test_drbd import resource
from lint.test_reactor import mount, promoter
from support import OCF_LINT

CREATE = "pcs resource create a IPaddr2 ip=192.0.2.1\n"
SKIPPED = {
    "setup.sh.j2": ("#!/bin/sh\n" + CREATE, "template"),
    "cib.xml.erb": ('<cib epoch="<%= @epoch %>"/>', "template"),
    "corosync.conf.j2": ("{{ everything }}\n", "template"),
    "r0.res": (resource("{{ name }}"), "template"),
    "HOWTO.md": (f"Run\n\n    sudo {CREATE}", "prose with pcs or crm commands"),
    "notes.txt": ("First:\ncolocation c inf: a b\n", "crm text"),
    "provision": (f"set -e\n{CREATE}", "name it to have it checked"),
    "init.pp": ("cs_primitive { 'vip': }\n", "Puppet"),
    "init.sls": ("vip:\n  pcs.resource_present: []\n", "Salt"),
    "deploy.py": ('run(["crm", "configure", "load", "update", name])\n', "pcs or crm commands"),
    "nfs.toml.disabled": (promoter(mount()), "drbd-reactor"),
    "r1.res.bak": (resource(), "DRBD"),
    "haresources": ("alpha 192.0.2.1 apache\n", "Heartbeat"),
}
FOREIGN = {
    "README.md": "Buy 3 pcs of the crm licence. Then run `pcs status`.\n",
    "order.txt": "order more disks\n",
    "pom.xml": "<project><configuration/></project>",
    "broken.xml": "<project>",
    "status.sh": "#!/bin/sh\npcs status\n",
    "nginx.conf.j2": "server { listen {{ port }}; }\n",
    "nginx.conf": "include mime.types;\nhttp { }\n",
    "site.pp": "package { 'vim': }\n",
    "main.tf": 'resource "aws_instance" "a" {\n}\n',
    "App.res": "include Belt\nlet a = 1\n",
    "10.conf": "[Service]\nUser=a\n",
    "editor.toml": "snippets = true\n",
    "logo.png": b"\x89PNG\0",
}


class Folders(ReaderCase):
    def test_what_looks_like_a_configuration_is_named(self):
        self.write("all/good.res", resource())
        for name, text in [*FOREIGN.items(), *((name, text) for name, (text, _) in SKIPPED.items())]:
            self.write(f"all/{name}", text)
        run = self.call(OCF_LINT, "--format", "json", "all")
        self.assertEqual(run.returncode, 0, run.stderr)
        skipped = {one["file"]: one["message"] for one in json.loads(run.stdout)["coverage"]["skipped"]}
        self.assertEqual(sorted(skipped), sorted(f"all/{name}" for name in SKIPPED))
        for name, (_, words) in SKIPPED.items():
            self.assertIn(words, skipped[f"all/{name}"])


class Reactor(ReaderCase):
    def setUp(self):
        super().setUp()
        self.write("etc/snips/a.toml", promoter(mount()))
        self.write("etc/snips/b.toml", promoter(mount("b", "/dev/drbd/by-res/r1/0"), resource="r1"))
        self.write("etc/snips/metrics.toml", "[[prometheus]]\nenums = true\n")
        self.write("etc/z.toml", 'snippets = "/etc/snips"\n\n[[log]]\n')

    def test_the_main_file_and_its_folder_are_one_cluster(self):
        for operands in (["etc"], ["etc/z.toml"], ["etc/snips"], ["etc/snips", "etc/z.toml"]):
            self.assert_finds(self.findings("--strict", *operands), "error duplicate-instance fs b")
        self.assert_finds(self.findings("etc/snips/b.toml"))

    def test_snippets_that_are_not_there_are_a_gap(self):
        run = self.call(OCF_LINT, self.write("main.toml", 'snippets = "/etc/drbd-reactor.d"\n'))
        self.assertEqual(run.returncode, 0)
        self.assertIn("skipped /etc/drbd-reactor.d/*.toml", run.stderr)

    def test_one_resource_in_two_files(self):
        self.write("etc/snips/b.toml", promoter(mount()))
        self.assert_finds(self.findings("etc"), "error invalid-parameter r0")
