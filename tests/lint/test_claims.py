"""Pods that share a claim."""

from lint.readers import ReaderCase
from lint.test_kubernetes import DATA, claim, manifest, storage_class

HOST = "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
FOLLOWS = f"affinity: {{podAffinity: {{{REQUIRED}: [{{topologyKey: {HOST}}}]}}}}"
RECREATE = "strategy: {type: Recreate}"
SHARED = "warning shared-claim app data"


def user(more=RECREATE, pod="", kind="Deployment", name="app", meta=""):
    return manifest(kind, name, f"spec:\n  template: {{spec: {{volumes: [{DATA}], {pod}}}}}\n  {more}", meta)


def storage(mode="ReadWriteOnce", **details):
    return storage_class(**details) + claim(spec=f"storageClassName: fast, accessModes: [{mode}]")


class Claims(ReaderCase):
    name = "app.yaml"

    def check(self, *table, before=storage()):
        for text, *expected in table:
            with self.subTest(text):
                self.assert_finds(self.lint(before + text), *expected)

    def test_one_workload(self):
        scaler = manifest("HorizontalPodAutoscaler", "h",
                          "spec: {maxReplicas: 4, scaleTargetRef: {kind: Deployment, name: app}}")
        self.check((user("", kind="DaemonSet"), SHARED), (user("replicas: 2", kind="StatefulSet"), SHARED),
                   (user("parallelism: 2", kind="Job"), SHARED), (user() + scaler, SHARED),
                   (user("", kind="StatefulSet"),), (user("replicas: 0"),), (user() + user(),),
                   (user("strategy: {rollingUpdate: {maxUnavailable: 1}}"),),
                   (user("strategy: {rollingUpdate: {maxUnavailable: 50%}}"), SHARED),
                   (user("replicas: 2", FOLLOWS),), (user("replicas: 2", f"nodeSelector: {{{HOST}: a}}"),),
                   (user("replicas: 2", FOLLOWS.replace(HOST, "zone")), SHARED))

    def test_several_workloads(self):
        both = "warning shared-claim app b data"
        self.check((user() + user(name="b"), both), (user() + user(pod=FOLLOWS, name="b"),),
                   (user(pod="nodeName: a") + user(pod="nodeName: a", name="b"),),
                   (user(pod="nodeName: a") + user(pod="nodeName: b", name="b"), both),
                   (user("", kind="Job") + user("", kind="Job", name="b"),))

    def test_the_access_mode_and_the_storage(self):
        self.check((storage("ReadWriteOncePod"), SHARED), (storage("ReadOnlyMany"),),
                   (storage(provisioner="rancher.io/local-path"),),
                   (storage(provisioner="rbd.csi.ceph.com"), SHARED),
                   (storage("ReadWriteMany", more="parameters: {linstor.csi.linbit.com/nfsSquash: a}"),),
                   before=user("replicas: 2"))
        self.check((user("replicas: 2", FOLLOWS), SHARED), before=storage("ReadWriteOncePod"))

    def test_a_class_without_quorum(self):
        off = "parameters:\n  DrbdOptions/auto-quorum: disabled"
        self.check((storage(more=off), "warning host-local-data app data"),
                   (storage(more=off + "\n  DrbdOptions/Resource/quorum: majority"),), before=user())
