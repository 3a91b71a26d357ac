"""Debian's corosync and Pacemaker as a cluster of one node, in namespaces that end with this process."""

import os
import subprocess
import time
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from xml.sax.saxutils import quoteattr

from support import BUILD

PATIENCE = 120
NAMESPACES = ["--mount", "--pid", "--uts", "--ipc", "--net"]
UNSHARE = ["unshare", *NAMESPACES, "--fork", "--mount-proc", "--kill-child"]

# Pacemaker's controller is no root, and may be unable to reach the build folder.
OCF_RUN = "/run/kit/ocf-run"

COROSYNC = """totem {
    version: 2
    cluster_name: test
    crypto_cipher: none
    crypto_hash: none
}
system {
    sched_rr: no
    move_to_root_cgroup: no
}
resources {
    watchdog_device: off
}
logging {
    to_stderr: yes
    to_syslog: no
}
quorum {
    provider: corosync_votequorum
}
nodelist {
    node {
        name: solo
        nodeid: 1
        ring0_addr: 127.0.0.1
    }
}
"""

CIB = """<cib validate-with="pacemaker-3.0" epoch="1" num_updates="0" admin_epoch="0"><configuration>
<crm_config><cluster_property_set id="cib-bootstrap-options">
  <nvpair id="no-fencing" name="stonith-enabled" value="false"/>
  <nvpair id="no-peers" name="dc-deadtime" value="1s"/>
  <nvpair id="no-throttle" name="load-threshold" value="10000%"/>
</cluster_property_set></crm_config><nodes/><resources/><constraints/></configuration><status/></cib>"""

# The first process. When its input closes it ends, and the kernel ends all the others.
INIT = """set -eu
[ $$ = 1 ]
for folder in /run /dev/shm /var/lib/pacemaker /var/lib/corosync /var/log; do
    mount -t tmpfs private $folder
done
chmod 755 /run
# A Pacemaker that panics tries these.
[ ! -e /proc/sysrq-trigger ] || mount --bind /dev/null /proc/sysrq-trigger
mount --bind -o ro /proc/sys /proc/sys
install -d -o hacluster -g haclient /var/lib/pacemaker/{,cib,pengine,cores,blackbox} /var/log/pacemaker
install -o hacluster -g haclient -m 600 cib.xml /var/lib/pacemaker/cib/
install -d /run/kit /run/resource-agents
install "$BUILD/bin/ocf-run" /run/kit/
cp -a /usr/lib/ocf /run/kit/
rm -rf /run/kit/ocf/resource.d/guarded
cp -rL "$BUILD"/ocf/resource.d/* agents/* /run/kit/ocf/resource.d/
chmod -R a+rX /run/kit
mount --bind /run/kit/ocf /usr/lib/ocf
echo solo >/run/kit/name && hostname -F /run/kit/name
ip link set lo up
tame() { setpriv --bounding-set -sys_boot,-sys_module "$@"; }
tame corosync -f -c "$PWD/corosync.conf" >corosync.log 2>&1 &
for _ in {1..1200}; do corosync-quorumtool -s >/dev/null 2>&1 && break; sleep 0.1; done
tame pacemakerd >pacemakerd.log 2>&1 &
echo ready
read -r _
"""


def needs_real_root():
    """Skips a test unless this process may make the namespaces, with all users in them."""
    if os.geteuid() != 0 or Path("/proc/self/uid_map").read_text().split()[2] == "1":
        return unittest.skip("Pacemaker needs real root, since its daemons change user")
    probe = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return unittest.skipIf(probe.returncode != 0, f"no namespaces: {probe.stderr.strip()}")


def pairs(owner, element, values):
    inner = "".join(f'<nvpair id="{owner}-{element}-{name}" name="{name}" value={quoteattr(str(value))}/>'
                    for name, value in values.items())
    return f'<{element} id="{owner}-{element}">{inner}</{element}>'


class LiveCluster:
    """Installs the providers in `folder`/agents, and ours, where only the cluster sees them."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"PATH": os.environ["PATH"], "BUILD": str(BUILD), "MODPROBE": "true",
                    "PCMK_logfacility": "none", "PCMK_logfile": "/var/log/pacemaker/log"}
        (folder / "corosync.conf").write_text(COROSYNC)
        (folder / "cib.xml").write_text(CIB)
        self.outer = subprocess.Popen([*UNSHARE, "bash", "-c", INIT], cwd=folder, env=self.env, text=True,
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE, umask=0o022)
        if self.outer.stdout.readline() != "ready\n":
            self.close()
            raise AssertionError("the cluster's namespaces could not be prepared")
        spaces = f"/proc/{self.outer.pid}/ns"
        self.enter = ["nsenter", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children",
                      f"--uts={spaces}/uts", f"--ipc={spaces}/ipc", f"--net={spaces}/net"]

    def close(self):
        self.outer.communicate(timeout=PATIENCE)

    def spawn(self, *command):
        return subprocess.Popen([*self.enter, *map(str, command)], env=self.env, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def attempt(self, *command):
        return subprocess.run([*self.enter, *map(str, command)], env=self.env, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)

    def run(self, *command):
        done = self.attempt(*command)
        if done.returncode != 0:
            raise AssertionError(f"{command} gave {done.returncode}: {done.stderr}")
        return done.stdout

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (answer := condition()):
            if time.monotonic() > deadline:
                log = self.attempt("tail", "-n", "60", self.env["PCMK_logfile"]).stdout
                log += (self.folder / "corosync.log").read_text()
                raise AssertionError(f"gave up waiting for {what}\n{log}")
            time.sleep(0.2)
        return answer

    def await_node(self):
        self.until(lambda: 'join="member"' in self.attempt("cibadmin", "--query").stdout, "the node to join")

    def add(self, name, agent, parameters, **timeouts):
        """A resource that is not started again once it fails to."""
        _, provider, kind = agent.split(":")
        operations = "".join(f'<op id="{name}-{action}" name="{action}" timeout="{timeout}" '
                             f'interval="{"1h" if action == "monitor" else 0}"/>'
                             for action, timeout in {"start": "300s", "stop": "300s", "monitor": "300s",
                                                     **timeouts}.items())
        self.run("cibadmin", "--create", "--scope", "resources", "--xml-text",
                 f'<primitive id="{name}" class="ocf" provider="{provider}" type="{kind}">'
                 f'{pairs(name, "instance_attributes", parameters)}'
                 f'<operations>{operations}</operations></primitive>')

    def disable(self, name):
        self.run("crm_resource", "--resource", name, "--meta", "--set-parameter", "target-role",
                 "--parameter-value", "Stopped")

    def result(self, name, action, interval="0"):
        """Waits for an action to end, and returns Pacemaker's record of it."""
        def ended():
            status = ElementTree.fromstring(self.run("cibadmin", "--query", "--scope", "status"))
            return [entry.attrib for entry in status.iterfind(f".//lrm_resource[@id='{name}']/lrm_rsc_op")
                    if (entry.get("operation"), entry.get("interval")) == (action, interval)
                    and entry.get("op-status") != "-1"]
        return self.until(ended, f"the {action} of {name}")[-1]
