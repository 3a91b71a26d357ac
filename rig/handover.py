"""A real Pacemaker cluster that is handed to ocf-ha and back, by the commands of the guide."""

import dataclasses
import re
import tomllib

from .databases import DatabaseCluster
from .room import PARTS, PROGRAMS, SOURCE, RigError
from .settings import ADDRESS, NODES, Settings

GUIDE = SOURCE / "docs/guides/from-pacemaker.md"

# Dummy and PAF both keep state under the resource's name.
CONFIGURATION = """
property stonith-action=off
rsc_defaults resource-stickiness=10
op_defaults timeout=120s
primitive fence stonith:fence_rig params pcmk_host_list="n1 n2 n3"
primitive postgres ocf:heartbeat:pgsqlms params {parameters} \
    op monitor interval=5s role=Promoted op monitor interval=6s role=Unpromoted
clone db postgres meta promotable=true notify=true
primitive data ocf:heartbeat:Filesystem params device=san directory=/srv/data fstype=overlay \
    options="lowerdir=/run/rig/san/empty,upperdir=/run/rig/san/volume,workdir=/run/rig/san/work,index=off" \
    force_unmount=safe op monitor interval=10s
primitive ip ocf:heartbeat:IPaddr2 params ip={address} cidr_netmask=24 op monitor interval=10s
primitive marker ocf:heartbeat:Dummy op monitor interval=10s
group front data ip marker
colocation together inf: front db:Promoted
order after-promotion Mandatory: db:promote front:start
"""

# The nodes have no systemd.
SYSTEMCTL = """
systemctl() {
    for program in "${@:3}"; do
        if [[ $1 == enable ]]; then
            node start "$program"
            [[ $program != corosync ]] || until corosync-cfgtool -s >/dev/null 2>&1; do sleep 0.2; done
        else
            node signal "$program" TERM
            while [[ -e /run/$program.pid ]]; do sleep 0.2; done
        fi
    done
}
"""

# Each of these changes if its resource is stopped and started.
IDENTITY = f"""
head -n 3 /var/lib/postgresql/15/main/postmaster.pid
grep ' /srv/data ' /proc/self/mountinfo
ip -o address show to {ADDRESS}
stat -c '%i %w' /run/resource-agents/Dummy-marker.state
"""

CHANGES = "start|stop|promote|demote"


def commands_under(heading: str) -> list[tuple[str, str]]:
    """Those of one section of the guide, each with its prompt."""
    section = next(part for part in GUIDE.read_text().split("\n## ") if part.startswith(heading))
    return re.findall(r"^    (n1|all)# (.*(?:\n {8}.*)*)", section, re.MULTILINE)


class HandoverCluster(DatabaseCluster):
    def __init__(self, settings: Settings) -> None:
        super().__init__(dataclasses.replace(settings, runs_ocf_ha=False), "paf")
        self.transcript = ""

    def apply_example(self) -> None:
        for node in NODES:
            self.shell((PARTS / "pacemaker.bash").read_text(), node)
        self.await_pacemaker()
        given = tomllib.loads(self.read("example/cluster.toml"))["service"]["db"]["resource"]["postgres"]
        parameters = " ".join(f"{name}={value}" for name, value in given["params"].items())
        self.run("env", "HOME=/tmp", "crm", "--force", "configure", "load", "update", "-", node="n1",
                 stdin=CONFIGURATION.format(parameters=parameters, address=ADDRESS))

    def await_pacemaker(self) -> None:
        self.until(lambda: self.attempt("cibadmin", "-Q", node="n1").stdout.count('join="member"') == 3,
                   "Pacemaker's nodes to join", pause=1)

    def pacemakers_view(self) -> str:
        return self.attempt("crm_mon", "-1rfA", node="n1").stdout

    def settled_node(self) -> str:
        """Where the address is, once Pacemaker runs everything, and PAF has given each standby a score."""
        view = self.pacemakers_view()
        scores = [int(score) for score in re.findall(r"master-postgres\s*: (-?\d+)", view)]
        is_whole = len(scores) == 3 and min(scores) > 1 and re.search(r"marker\s.*Started n\d$", view, re.M)
        return "".join(self.holders()) if is_whole else ""

    def adopted_node(self) -> str:
        """The same under ocf-ha."""
        db, front = self.service("db"), self.service("front")
        is_whole = [copy["state"] for copy in db.get("sync", [])] == ["in-sync"] * 3 and front.get("running")
        return str(front["node"]) if is_whole and db["node"] == front["node"] else ""

    def start_ocf_ha(self) -> None:
        for program in PROGRAMS:
            for node in NODES:
                self.start(node, program)
        self.until(lambda: [node["state"] for node in self.status().get("nodes", [])] == ["online"] * 3,
                   "ocf-ha's nodes to join")

    def type_in(self, commands: list[tuple[str, str]]) -> None:
        setting = f"cd /tmp; export PATH=/run/rig/build/bin:$PATH OCF_HA_ETCD={self.endpoints()}\n{SYSTEMCTL}"
        for prompt, command in commands:
            for node in NODES if prompt == "all" else [prompt]:
                self.transcript += f"{node}# {command}\n"
                self.transcript += self.shell(f"{setting}\nexec 2>&1\n{command}", node)

    def identities(self) -> list[str]:
        return [self.attempt("bash", "-c", IDENTITY, node=node).stdout for node in NODES]

    def changes_by_pacemaker(self) -> list[str]:
        log = "".join(self.read(f"{node}/disk/var/log/pacemaker/pacemaker.log") for node in NODES)
        return sorted(re.findall(rf"Result of (?:{CHANGES}) operation for (?!fence)\w+ on n\d", log))

    def changes_by_ocf_ha(self) -> list[str]:
        log = "".join(self.read(f"{node}/ocf-ha.log") for node in NODES)
        return re.findall(rf": ((?:{CHANGES}) \w+\.\w+):", log)

    def failure(self, message: str) -> RigError:
        return super().failure("\n".join([message, self.transcript, self.pacemakers_view()]))
