"""drbd-reactor's promoters."""

from lint.readers import ReaderCase
from support import OCF_LINT


def mount(name="fs", device="/dev/drbd/by-res/r0/0", directory="/srv/a"):
    return f'"ocf:heartbeat:Filesystem {name} device={device} directory={directory} fstype=xfs"'


def export(directory="/srv/a/pub", fsid=1):
    return f'"ocf:heartbeat:exportfs share directory={directory} clientspec=* fsid={fsid}"'


def promoter(*items, resource="r0", more=""):
    listed = "".join(f"  {item},\n" for item in items)
    return f"[[promoter]]\n[promoter.resources.{resource}]\nstart = [\n{listed}]\n{more}"


class Promoters(ReaderCase):
    name = "promoter.toml"

    def test_a_sound_list_has_no_finding_at_all(self):
        self.assert_finds(self.lint(promoter(mount(), export(), '"app.service"')))

    def test_every_form_of_the_table_is_read(self):
        items = f"[{export()}, {mount()}]"
        for text in (f"[promoter.resources.r0]\nstart = {items}\n",
                     f"[[promoter]]\n[promoter.resources]\nr0 = {{ start = {items} }}\n",
                     f"promoter = [{{ resources = {{ r0 = {{ start = {items} }} }} }}]\n",
                     f'snippets = "/x"\n[[log]]\n[[ promoter ]] # a; b\nresources."r0".start = {items}\n'):
            with self.subTest(text):
                self.assert_finds(self.lint(text), "error stack-order share fs")

    def test_items_are_split_as_a_shell_does(self):
        long = ('"""\nocf:heartbeat:Filesystem fs \\\n  device=/dev/drbd0 options\n'
                '  directory="/srv/caf\\u00e9 b" # a comment\n  fstype=x\'f\'s"""')
        self.assert_finds(self.lint(promoter(long)))
        upper = "'ocf:heartbeat:Filesystem share directory=/srv/café\\ b/pub device=tmpfs fstype=tmpfs'"
        text = promoter(upper, long)
        self.assert_finds(self.lint(text), "error stack-order share fs")
        self.assertIn('8 | directory="/srv/caf\\u00e9 b"\n', self.call(OCF_LINT, self.name).stdout)
        self.assert_refused(promoter('"ocf:heartbeat:Dummy d state=\'x"'), ":4: a quote")

    def test_a_bare_key_is_an_empty_value(self):
        self.assert_finds(self.lint(promoter('"ocf:heartbeat:IPaddr2 vip ip"')),
                          "error missing-parameter vip")

    def test_another_promoters_device_is_a_stack_fault(self):
        found = self.lint(promoter(mount(device="/dev/drbd/by-res/r1/0")) + promoter(resource="r1"))
        self.assert_finds(found, "error stack-order fs r1", "error stack-colocation fs r1")
        self.assertEqual({one["fix"] for one in found}, {"put fs in the list that r1 belongs to"})

    def test_a_need_across_lists_is_a_stack_fault(self):
        self.assert_finds(self.lint(promoter(mount()) + promoter(export(), resource="r1")),
                          "error stack-order share fs", "error stack-colocation share fs")

    def test_many_lists_may_have_bare_devices_and_the_same_ids(self):
        lists = (promoter(mount("r0", f"/dev/drbd{n}", f"/srv/{n}"), resource=f"r{n}") for n in range(200))
        self.assert_finds(self.lint("".join(lists)))
        self.assert_refused(promoter(mount(), mount()), ":5: the id 'fs' is used twice")
        self.assert_refused(promoter() + promoter(), "has two promoters")

    def test_a_mount_unit_provides_its_path(self):
        unit = "'srv-a\\x2db.mount'"
        self.assert_finds(self.lint(promoter(unit, export("/srv/a-b/pub"))))
        self.assert_finds(self.lint(promoter(export("/srv/a-b/pub"), unit)),
                          "error stack-order share srv-a\\x2db.mount")

    def test_options_and_odd_items(self):
        for more, finding in (('on-quorum-los = "freeze"', "error unknown-parameter r0"),
                              ("novelty = 1", "warning unknown-parameter r0"),
                              ('on-quorum-loss = "halt"', "error invalid-parameter r0"),
                              ('secondary-force = "true"', "error invalid-parameter r0"),
                              ('runner = "shell"', "warning not-followed r0")):
            self.assert_finds(self.lint(promoter(mount(), more=more)), finding)
        self.assert_finds(self.lint(promoter('"ocf:heartbeat:IPaddr2 ip=192.0.2.1"')),
                          "error invalid-parameter IPaddr2")

    def test_fix_moves_items_and_nothing_else(self):
        tall = '"""\nocf:heartbeat:Filesystem fs device=/dev/drbd1\n  directory=/srv/b fstype=xfs"""'

        def text(order):
            return ("# café\n" + promoter(*[mount(), export()][::order])
                    + promoter(*[tall, export("/srv/b/pub", 2)][::order], resource="r1"))

        for end in ("\n", "\r\n"):
            path = self.write(self.name, text(-1).replace("\n", end))
            self.assertEqual(self.call(OCF_LINT, "--fix", self.name).returncode, 0)
            self.assertEqual(path.read_bytes().decode(), text(1).replace("\n", end))

    def test_passwords_are_not_shown(self):
        database = '"ocf:heartbeat:mysql db datadir=/srv/a/db test_passwd=\\"a hunter2\\" test_pas=hunter2"'
        self.assert_never_shown("hunter2", promoter(database.replace(" test_pas=hunter2", ""), mount(),
                                                    resource="group1"))
        self.assert_never_shown("hunter2", promoter(database.replace("test_pas=", "test_usr=")))
        self.assert_never_shown("hunter2", promoter('"app.service hunter2"'))
        self.assert_never_shown("hunter2", promoter('"ocf:heartbeat:mysql db test_passwd="hunter2""'))

    def test_the_same_however_saved(self):
        text = promoter(export(), mount())
        self.assert_same_however_saved(text, tabs=text.replace(" ", "\t"))

    def test_a_script_that_writes_a_promoter_is_a_script(self):
        self.write("setup", f"cat >x <<'END'\n{promoter(mount())}END\npcs resource create a IPaddr2\n")
        self.assertIn("missing-parameter", [one["rule"] for one in self.findings("setup")])
