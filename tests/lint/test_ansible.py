"""The variables of Ansible's ha_cluster role, and tasks that run pcs or crm."""

import json
from textwrap import indent

from support.linting import BIND, MOUNT, UNORDERED, UNPLACED, LintCase, brief


def pairs(text):
    return json.dumps([dict(zip(("name", "value"), pair.split("=", 1))) for pair in text.split()])


def primitive(name, call):
    agent, _, values = call.partition(" ")
    return f"  - id: {name}\n    agent: {agent}\n    instance_attrs:\n      - attrs: {pairs(values)}\n"


def group(*members):
    return "ha_cluster_resource_groups:\n  - id: g\n    resource_ids:\n" + "".join(
        f"      - {member}\n" for member in members
    )


PAIR = "ha_cluster_resource_primitives:\n" + primitive("fs", MOUNT) + primitive("app", BIND)
THEN = "ha_cluster_constraints_order:\n  - resource_first: {id: fs}\n    resource_then: {id: app}\n"
WITH = "ha_cluster_constraints_colocation:\n  - resource_follower: {id: app}\n    resource_leader: {id: fs}\n"


class AnsibleCase(LintCase):
    def all_of(self, text, *words):
        return sorted(brief(finding) for finding in self.findings(text, *words))


class Role(AnsibleCase):
    def test_constraints(self):
        sets = "ha_cluster_constraints_order:\n  - resource_sets:\n      - resource_ids: [fs, app]\n"
        bans = (
            "ha_cluster_node_options: [{node_name: alpha}, {node_name: beta}]\n"
            "ha_cluster_constraints_location:\n"
            f"  - {{resource: {{id: fs}}, node: beta, options: {pairs('score=-INFINITY')}}}\n"
        )
        rule = "  - {resource: {pattern: ^a}, rule: '#uname ne alpha',"
        rule += f" options: {pairs('score=-INFINITY')}}}\n"
        self.check_errors(
            [
                ("", UNORDERED, UNPLACED),
                (group("fs", "app"),),
                (group("app", "fs"), UNORDERED),
                (group("fs", "app", "gone"), "unknown-reference gone g"),
                (THEN + WITH,),
                (THEN + f"    options: {pairs('kind=Optional')}\n" + WITH, UNORDERED),
                (THEN.replace("fs}", "fs, action: stop}") + WITH, UNORDERED),
                (THEN + WITH + f"    options: {pairs('score=20')}\n", UNPLACED),
                (sets + WITH,),
                (sets + f"        options: {pairs('sequential=false')}\n" + WITH, UNORDERED),
                (THEN + bans, UNPLACED),
                (THEN + bans + rule,),
            ],
            PAIR,
        )

    def test_clones(self):
        text = "ha_cluster_resource_primitives:\n" + primitive("disk", "ocf:linbit:drbd drbd_resource=r0")
        text += "ha_cluster_resource_clones:\n  - resource_id: disk\n"
        text += f"    meta_attrs: [attrs: {pairs('notify=true')}]\n"
        self.check_errors([("", "clone-options disk"), ("    promotable: yes\n",)], text)

    def test_each_place_for_variables(self):
        values = PAIR + group("app", "fs")
        for text in [
            f"---\n- hosts: all\n  vars:\n{indent(values, '    ')}  roles: [linux-system-roles.ha_cluster]\n",
            f"- hosts: all\n  roles:\n    - role: ha_cluster\n      vars:\n{indent(values, ' ' * 8)}",
            f"- include_role: {{name: rhel-system-roles.ha_cluster}}\n  vars:\n{indent(values, '    ')}",
            f"all:\n  children:\n    cluster:\n      vars:\n{indent(values, ' ' * 8)}",
        ]:
            with self.subTest(text):
                (finding,) = self.findings(text)
                self.assertEqual(brief(finding), UNORDERED)
                self.assertIn("id: app", text.splitlines()[finding["line"] - 1])

    def test_what_the_role_ignores_is_a_warning(self):
        for more, rule in [
            ("    meta_atrs: []\n", "unknown-parameter"),
            (f"      - attrs: {pairs('a=b')}\n", "invalid-parameter"),
            ("ha_cluster_constraint_order: []\n", "unknown-parameter"),
        ]:
            found = self.findings(PAIR + more + group("fs", "app"))
            self.assertEqual([(f["rule"], f["severity"], f["line"]) for f in found], [(rule, "warning", 10)])

    def test_what_pcs_refuses_is_one_finding(self):
        both = group("fs", "app")
        self.assertEqual(self.all_of(PAIR + both + THEN), ["refused-command fs app"])
        self.assertEqual(self.all_of(PAIR + primitive("fs", "Dummy") + both), ["refused-command fs"])

    def test_templates(self):
        values = "root: /srv\nparts: [srv, data]\ndisk: {name: data, up: true}\n"
        for template in [
            "{{ root }}/data",
            "/{{ '/'.join(parts) }}",
            "/{{ parts | join('/') }}",
            "{{ root ~ '/' + disk.name }}",
            "/{{ parts[0] }}/{{ disk['gone'] | default('DATA') | lower }}",
            "{{ '/srv/data' if disk.up and 'srv' in parts else '/x' }}",
            "{% for part in parts %}/{{ part }}{% endfor %}",
            "{% if parts|length > 2 %}/x{% elif disk.gone is not defined %}/srv/data{% else %}/y{% endif %}",
        ]:
            with self.subTest(template):
                text = PAIR.replace('"/srv/data"', json.dumps(template))
                self.assertEqual(self.all_of(values + text + group("app", "fs")), [UNORDERED])

    def test_an_unknown_value_is_one_warning(self):
        text = PAIR.replace('"/srv/data"', '"{{ place }}"') + group("app", "fs")
        self.assertEqual(self.all_of(text), ["unknown-value"])
        self.assertEqual(self.all_of('place: "{{ place }}"\n' + text), ["unknown-value"])
        self.assertEqual(self.all_of("place: /x\n" + text, "--set", "place=/srv/data"), [UNORDERED])
        self.assertEqual(self.all_of(PAIR + 'ha_cluster_resource_groups: "{{ all }}"\n'), ["unknown-value"])

    def test_secrets_are_not_shown(self):
        text = PAIR + "  - id: db\n    agent: mysql\n    instance_attrs:\n      - attrs:\n"
        text += "          - {name: tset_passwd, value: hunter2}\n"
        text += "          - name: tset_user\n            value: !vault |\n              hunter2\n"
        run = self.lint(self.write("input", text))
        self.assertIn("tset_passwd", run.stdout)
        self.assertNotIn("hunter2", run.stdout)

    def test_fix_reorders_a_group_and_adds_nothing(self):
        for text, mended in (PAIR + group("app", "fs"), PAIR + group("fs", "app")), (PAIR, PAIR):
            path = self.write("input", text)
            self.lint("--fix", path)
            self.assertEqual(path.read_text(), mended)

    def test_bad_files(self):
        for text, line, cause in [
            (PAIR + "  - agent: Dummy\n", 10, "'id' is missing"),
            (PAIR + "ha_cluster_resource_groups: {id: g}\n", 10, "must be a list"),
            (PAIR + " - [\n", 10, "malformed YAML"),
            ("ha_cluster_cluster_name: demo\n", 0, "no variable of the ha_cluster role"),
        ]:
            self.check_refused(text, line, cause)
        doubling = "".join(f'v{n}: "{f"{{{{ v{n + 1} }}}}" * 9}"\n' for n in range(15))
        run = self.lint(self.write("input", doubling + PAIR.replace("xfs", "{{ v0 }}")))
        self.assertIn("limit", run.stderr)


TASKS = f"- shell: pcs resource create fs {MOUNT}\n- command: pcs resource create app {BIND}\n"
ADD = "pcs resource group add g"


class Tasks(AnsibleCase):
    def test_each_form_of_a_command(self):
        for task in [
            "- ansible.builtin.shell: >\n    pcs resource group add g \\\n    FIRST SECOND\n",
            "- command: |\n    pcs resource group add g\n    FIRST SECOND\n",
            f"- shell: |\n    set -e\n    # it's two\n    {ADD} FIRST\n    {ADD} SECOND\n",
            f"- command: chdir=/tmp {ADD} FIRST SECOND creates=/x\n",
            f"- ansible.legacy.command:\n    cmd: {ADD} FIRST SECOND\n",
            "- command:\n    argv: [pcs, resource, group, add, g, FIRST, SECOND]\n",
            "- command:\n  args:\n    cmd: crm configure group g FIRST SECOND\n",
            "- command: crm configure\n  args:\n    stdin: group g FIRST SECOND\n",
            f"- action: shell {ADD} FIRST SECOND\n",
            f"- block:\n    - shell: {ADD} FIRST\n  always:\n    - shell: {ADD} SECOND\n",
            f"- shell: {ADD} {{{{ item }}}}\n  with_items: [[FIRST], SECOND]\n",
            f"- shell: {ADD} {{{{ r.id }}}}\n  loop: [id: FIRST, id: SECOND]\n"
            "  loop_control: {loop_var: r}\n",
            f"- shell: {ADD} {{{{ item.key }}}}\n  with_dict: {{FIRST: 1, SECOND: 2}}\n",
            f"- set_fact: both='FIRST SECOND'\n- shell: {ADD} {{{{ both }}}}\n",
            f"- shell: {ADD} {{{{ all | join(' ') }}}}\n  vars: {{all: [FIRST, SECOND]}}\n",
            f"- shell: {ADD} {{{{ item }}}}\n  loop: [FIRST, gone, SECOND]\n  when: item != 'gone'\n",
            f"- shell: pcs status\n  register: seen\n- shell: {ADD} FIRST SECOND\n  when: seen.rc != 0\n",
        ]:
            with self.subTest(task):
                for first, second, expected in ("fs", "app", []), ("app", "fs", [UNORDERED]):
                    text = TASKS + task.replace("FIRST", first).replace("SECOND", second)
                    self.assertEqual(self.all_of(text), expected)

    def test_command_has_no_shell(self):
        fence = "- command: pcs stonith create f fence_xvm pcmk_host_map=a:1;b:2 nonsense\n"
        self.assertIn("refused-command", [f["rule"] for f in self.findings(TASKS + fence)])

    def test_modules(self):
        text = "".join(
            f"- pcs_resource: {{name: {name}, resource_type: Filesystem, options: {call[11:]}}}\n"
            for name, call in (("fs", MOUNT), ("app", BIND))
        )
        then = "- pcs_constraint_order: resource1=fs resource2='app'\n"
        near = "- ondrejhome.ha_cluster.pcs_constraint_colocation: {resource1: app, resource2: fs}\n"
        disk = (
            "- pcs_resource: {name: ms, resource_class: promotable, resource_type: 'ocf:linbit:drbd',\n"
            "    options: drbd_resource=r0 promotable notify=true}\n"
            "- pcs_constraint_order: {resource1: ms, resource1_action: promote, resource2: fs}\n"
        )
        for more, *expected in [
            (then, UNPLACED),
            (then + near + disk, "half-stack fs ms"),
            (then + near.replace("}", ", score: 5}"), UNPLACED),
            (then + near + "- pacemaker_resource: {name: x}\n", "not-followed"),
        ]:
            self.assertEqual(self.all_of(text + more), expected)

    def test_lines(self):
        block = f"- shell: |\n    pcs resource create fs {MOUNT}\n\n    pcs resource create app {BIND}\n"
        listed = (
            f"- shell: pcs {{{{ item }}}}\n  loop:\n    - resource create fs {MOUNT}\n"
            f"    - resource create app {BIND}\n"
        )
        for text in block, listed:
            self.assertEqual([finding["line"] for finding in self.findings(text)], [4, 4])

    def test_what_is_not_known_is_a_warning(self):
        for more, *expected in [
            ("- shell: pcs resource create vip IPaddr2 ip={{ vip | ipaddr('address') }}\n", "unknown-value"),
            ("- shell: pcs resource create v{{ item.n }} IPaddr2 ip={{ item.ip }}\n  loop: '{{ all }}'\n",
             "unknown-value"),
            ("- shell: pcs resource delete fs\n  when: cleaning\n", "not-followed"),
            ("- shell: pcs resource delete fs\n  when: false\n",),
            ("- include_tasks: more.yml\n", "not-followed"),
            ("- shell: pcs constraint order g then elsewhere\n", "unknown-reference elsewhere"),
        ]:
            with self.subTest(more):
                found = self.findings(f"{TASKS}- shell: {ADD} fs app\n{more}")
                self.assertEqual(sorted({brief(finding) for finding in found}), expected)
                self.assertNotIn("error", [finding["severity"] for finding in found])

    def test_lists_and_their_parts_can_be_given(self):
        text = f"{TASKS}- shell: {ADD} {{{{ item.id }}}} {{{{ last.id }}}}\n  loop: '{{{{ all }}}}'\n"
        self.assertEqual(self.all_of(text, "--set", "all=[{id: app}]", "--set", "last.id=fs"), [UNORDERED])

    def test_a_name_from_another_file_is_reported_once(self):
        text = f"{TASKS}- shell: {ADD} fs app\n- shell: pcs constraint order far then {{{{ item }}}}\n"
        self.assertEqual(self.all_of(text + "  loop: [fs, app]\n"), ["unknown-reference far"])

    def test_fix_changes_no_task(self):
        for text in TASKS, f"{TASKS}- shell: {ADD} app fs\n":
            path = self.write("input", text)
            self.assertEqual(self.lint("--fix", path).returncode, 1)
            self.assertEqual(path.read_text(), text)
