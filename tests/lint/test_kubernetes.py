"""Kubernetes manifests for Piraeus."""

import json

from lint.readers import ReaderCase
from support import OCF_LINT

LINSTOR = "linstor.csi.linbit.com"
DATA = "{name: data, persistentVolumeClaim: {claimName: data}}"
ZONE = "{name: zone, hostPath: {path: /etc/localtime}}"


def manifest(kind, name, rest, meta=""):
    return f"---\napiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n  {meta}\n{rest}\n"


def storage_class(name="fast", provisioner=LINSTOR, more="", meta=""):
    return manifest("StorageClass", name, f"provisioner: {provisioner}\n{more}", meta)


def claim(name="data", spec="storageClassName: fast", meta=""):
    return manifest("PersistentVolumeClaim", name, f"spec: {{{spec}}}", meta)


def pod(*volumes, mounts="", meta=""):
    return (f"{{metadata: {{{meta}}}, spec: {{containers: [{{name: c, volumeMounts: [{mounts}]}}],"
            f" volumes: [{', '.join(volumes)}]}}}}")


def workload(*volumes, kind="Deployment", more="", outer="", **details):
    return manifest(kind, "app", f"spec:\n  template: {pod(*volumes, **details)}\n  {more}", outer)


STORAGE = storage_class() + claim()
STRANDED = "error host-local-data app zone"
IN_DOUBT = "warning host-local-data app zone"


class Manifests(ReaderCase):
    name = "app.yaml"

    def test_every_kind_of_workload(self):
        for kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "Rollout"):
            self.assert_finds(self.lint(workload(DATA, ZONE, kind=kind) + STORAGE), STRANDED)
        cron = manifest("CronJob", "app", f"spec: {{jobTemplate: {{spec: {{template: {pod(DATA, ZONE)}}}}}}}")
        self.assert_finds(self.lint(STORAGE + cron), STRANDED)
        self.assert_finds(self.lint(STORAGE + manifest("Pod", "app", f"spec: {{volumes: [{DATA}]}}")),
                          "error host-local-data app data")

    def test_a_claim_template_takes_the_place_of_a_volume(self):
        more = "volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast}}]"
        text = workload(ZONE, "{name: data, hostPath: {path: /x}}", kind="StatefulSet", more=more)
        self.assert_finds(self.lint(storage_class() + text), STRANDED)

    def test_which_volumes_stand_in_the_way(self):
        others = (storage_class("ceph", "rbd.csi.ceph.com") + claim("ceph", "storageClassName: ceph")
                  + claim("ro", "volumeName: ro") + claim("disk", "volumeName: disk")
                  + manifest("PersistentVolume", "ro", "spec: {csi: {driver: other, readOnly: true}}")
                  + manifest("PersistentVolume", "disk", "spec: {local: {path: /mnt/disk}}"))
        safe = [f"{kind}: {{}}"
                for kind in "configMap secret downwardAPI projected emptyDir ephemeral csi".split()]
        use = "persistentVolumeClaim: {{claimName: {}}}".format
        for sources, expected in ((safe + ["hostPath: null", use("ro"), use("ceph, readOnly: true")], []),
                                  (["nfs: {readOnly: true}", "iscsi: {}", use("ceph"), use("disk")],
                                   ["error"]),
                                  ([use("elsewhere")], ["warning"])):
            for source in sources:
                with self.subTest(source):
                    self.assert_finds(self.lint(STORAGE + others + workload(DATA, f"{{name: v, {source}}}")),
                                      *[f"{severity} host-local-data app v" for severity in expected])

    def test_how_the_storage_is_known(self):
        default = 'annotations: {storageclass.kubernetes.io/is-default-class: "true"}'
        volume = manifest("PersistentVolume", "pv",
                          f"spec: {{csi: {{driver: {LINSTOR}}}, claimRef: {{name: data}}}}")
        static = claim(spec="storageClassName: ''")
        for storage, *expected in ((storage_class(meta=default) + claim(spec=""), STRANDED),
                                   (volume + static, STRANDED),
                                   (storage_class(meta=default) + static, IN_DOUBT),
                                   (storage_class() + claim(spec=""), IN_DOUBT),
                                   (claim(), IN_DOUBT),
                                   (storage_class() + claim(meta="namespace: other"), IN_DOUBT),
                                   (STORAGE + storage_class(provisioner="other"), IN_DOUBT),
                                   (storage_class(provisioner="other") + claim(),),
                                   (storage_class(more="parameters: {layerList: storage}") + claim(),
                                    "warning host-local-data app data")):
            with self.subTest(storage):
                self.assert_finds(self.lint(storage + workload(DATA, ZONE, outer="namespace: a")), *expected)
        self.assert_finds(self.lint(STORAGE + workload(ZONE)))

    def test_it_says_whether_moving_is_harmless(self):
        def why(path, read_only):
            mounts = f"{{name: v, readOnly: {read_only}}}"
            volume = f"{{name: v, hostPath: {{path: {path}}}}}"
            return self.lint(STORAGE + workload(DATA, volume, mounts=mounts))[0]

        self.assertIn("would in fact be harmless", why("/etc/localtime", "true")["why"])
        self.assertIn("TZ", why("/etc/localtime", "true")["fix"])
        self.assertIn("harmless if every node", why("/srv/x", "true")["why"])
        self.assertIn("would not be harmless", why("/srv/x", "false")["why"])

    def test_the_ways_out(self):
        note = "annotations: {drbd.linbit.com/ignore-fail-over: ''}"
        self.assert_finds(self.lint(STORAGE + workload(DATA, ZONE, meta=note)))
        self.assert_finds(self.lint(STORAGE + workload(DATA, ZONE, outer=note)), STRANDED)
        for value, expected in (("", []), ("=false", [STRANDED])):
            controller = manifest("DaemonSet", "ha", "spec: {template: {spec: {containers: "
                                  f"[{{args: [--fail-over-unsafe-pods{value}]}}]}}}}}}")
            self.assert_finds(self.lint(STORAGE + workload(DATA, ZONE) + controller), *expected)

    def test_aliases_merge_keys_lists_and_json(self):
        shared = "x: [&host {name: other, hostPath: {path: /x}}, &empty {emptyDir: {}}]\nspec:"
        text = workload(DATA, "{<<: *host, name: zone}", "{name: e, <<: [*empty]}")
        self.assert_finds(self.lint(STORAGE + text.replace("spec:", shared, 1)), STRANDED)
        items = [{"kind": "StorageClass", "metadata": {"name": "fast"}, "provisioner": LINSTOR},
                 {"kind": "StatefulSet", "metadata": {"name": "app"}, "spec": {
                     "template": {"spec": {"volumes": [{"name": "zone", "hostPath": {"path": "/x"}}]}},
                     "volumeClaimTemplates": [{"metadata": {"name": "d"},
                                               "spec": {"storageClassName": "fast"}}]}}]
        for layout in ({"indent": "\t"}, {"separators": (",", ":")}):
            text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, **layout)
            self.assert_finds(self.lint(text), STRANDED)

    def test_places_are_exact_and_the_same_however_saved(self):
        text = "# né 日本語 🙂\n" + STORAGE + workload(DATA, ZONE, meta="a: 日本語")
        self.assert_same_however_saved(text)
        found = self.lint(text.replace("\n", "\r\n"))[0]
        self.assertTrue(text.splitlines()[found["line"] - 1][found["column"] - 1:].startswith("name: zone"))

    def test_neighbours(self):
        self.write("k/app.yaml", workload(DATA, ZONE))
        self.write("k/storage.yml", STORAGE)
        self.write("k/compose.yaml", "services: [unclosed\n")
        self.write("k/play.yaml", "- k8s:\n    apiVersion: v1\n    kind: [\n")
        self.write("k/service.yaml", manifest("Service", "s", "spec: [unclosed"))
        self.assert_finds(self.findings("k"), STRANDED)
        self.write("k/broken.yaml", manifest("Pod", "p", "spec: {volumes: ["))
        run = self.call(OCF_LINT, "k")
        self.assertEqual(run.returncode, 2)
        self.assertIn("app is never failed over", run.stdout)
        self.assertRegex(run.stderr, r"broken.yaml:7: malformed YAML.*\n.*skipped k/service.yaml")

    def test_templates_are_not_followed(self):
        for text in (manifest("Service", "{{ .Release.Name }}", ""),
                     manifest("Service", '"{{ .Values.x }}"', ""),
                     "{{- if .Values.on }}\n" + STORAGE + "{{- end }}\n", '{{ include "common.all" . }}\n',
                     claim(spec='storageClassName: "{{ class }}"')):
            with self.subTest(text):
                self.assert_finds(self.lint(text), "error not-followed")
        data = "data:\n  a: |\n    {{ .Values.x }} {{ $labels }}"
        self.assert_finds(self.lint(manifest("ConfigMap", "m", data)))

    def test_a_script_with_a_manifest_in_it_is_a_script(self):
        self.write("setup", f"kubectl apply -f - <<END\n{STORAGE}END\npcs resource create a IPaddr2\n")
        self.assertIn("missing-parameter", [one["rule"] for one in self.findings("setup")])

    def test_secrets_are_not_shown(self):
        for value in ("*hunter2", '"hunter2', "hunter2: x", "!x!hunter2 a", "{{ hunter2 }}", "hunter2"):
            secret = manifest("Secret", "s", f"stringData:\n  a: {value}")
            self.assert_never_shown("hunter2", STORAGE + workload(DATA, ZONE, meta="a: hunter2") + secret)

    def test_limits(self):
        laughs = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
        self.assert_refused(manifest("Pod", "p", laughs), "expand to more than the limit")
        self.assert_refused(manifest("Pod", "p", "a: " + "[" * 100000), "deeper than the limit of 100")
        tower = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))
        self.assert_refused(manifest("Pod", "p", tower), "deeper than the limit of 100")
        self.assert_refused(manifest("Pod", "p", "a: &a [*a]"), "no earlier anchor")
        self.assertEqual(len(self.lint(STORAGE + workload(DATA, ZONE) * 5000)), 5000)
