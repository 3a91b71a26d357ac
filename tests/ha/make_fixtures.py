"""Has a released ocf-ha write the stores and folders that test_upgrade.py opens.

    cd tests && python3 -B -m ha.make_fixtures PATH/bin/ocf-ha VERSION

The daemons are killed in the middle of their work: a removed service is still stopping, and a command is
not yet answered.
"""

import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from ha.fixture_host import RELEASES, Host


def service(name, settings="", trait="plain", resources=("one",)):
    text, after = f"\n[service.{name}]\n{settings}\n", ""
    for resource in resources:
        text += (f'[service.{name}.resource.{resource}]\nagent = "ocf:test:file"\nmonitor_interval = "1s"\n'
                 f'params = {{ id = "{name}-{resource}", trait = "{trait}" }}\n{after}')
        after = f'after = ["{resource}"]\n'
    return text


def configuration(nodes):
    text = f'[cluster]\nnodes = {json.dumps(nodes)}\nfence_timeout = "40s"\n'
    text += "# Étagère: this is long enough for etcd to hold it compressed.\n" * 140
    text += service("files", resources=("data", "share")) + service("cache", "clone = true")
    text += service("db", "promotable = true", "replica") + service("app", 'needs = ["db:promoted"]')
    text += service("broken", "max_restart = 0\nmax_relocate = 0", "broken")
    text += service("paused") + service("unwatched") + service("spare", 'state = "stopped"')
    if len(nodes) > 1:
        text += service("pinned") + '[rule.pin]\nservices = ["pinned"]\nnodes = ["n3"]\nstrict = true\n'
        text += '[rule.home]\nservices = ["files", "unwatched", "spare"]\nnodes = ["n2"]\n'
    return text


def work(host):
    text = configuration(host.nodes)
    (host.folder / "ha.toml").write_text(text)
    retired = service("retired", trait="slow") + '[rule.first]\nservices = ["retired"]\nnodes = ["n1"]\n'
    (host.folder / "wider.toml").write_text(text + retired)
    host.start_daemons()
    host.until(lambda: host.logs().count(" configuration 1") >= len(host.nodes), "the daemons")
    host.until(lambda: all(service["running"] or name in ("broken", "spare")
                           for name, service in host.services().items()), "the services")
    host.run("ocf-ha", "apply", "wider.toml")
    host.until(lambda: "n1-retired.one" in host.active(), "the added service")
    host.run("ocf-ha", "stop", "paused", "--wait")
    host.run("ocf-ha", "ignore", "unwatched")
    if len(host.nodes) > 1:
        host.run("ocf-ha", "maintenance", "on", "n3")
        host.until(lambda: not {"n3-cache.one", "n3-db.one"} & set(host.active()), "its copies to stop")
    (host.folder / "hang").touch()
    host.run("ocf-ha", "apply", "ha.toml")
    host.until(lambda: "n1 stop retired.one retired-one" in host.actions(), "the stop")
    host.run("sleep", "5")  # for the reports and the history to reach the store
    for verb in "status", "events":
        (host.folder / f"{verb}.json").write_text(host.run("ocf-ha", verb, "--json"))


def interrupt(host):
    def has_command():
        listing = (["etcdctl", "get", "--prefix", "--keys-only", ""] if len(host.nodes) > 1 else
                   ["sqlite3", "-cmd", ".timeout 9000", "n1/state/store.db", "SELECT key FROM entries"])
        return "command/" in host.run(*listing)
    for daemon in host.daemons.values():
        daemon.send_signal(signal.SIGSTOP)
    client = host.spawn("client", "ocf-ha", "start", "spare")
    host.until(has_command, "the command")
    for process in client, *host.daemons.values():
        process.kill()
        process.wait()
    (host.folder / "hang").unlink()
    host.run("sleep", "1")  # for the agents to end


def make(programs, nodes, archive):
    with tempfile.TemporaryDirectory() as folder, Host(Path(folder), programs, nodes) as host:
        kept = [*nodes, "ha.toml", "status.json", "events.json"]
        if len(nodes) > 1:
            host.start_etcd()
        work(host)
        interrupt(host)
        if len(nodes) > 1:
            host.run("etcdctl", "snapshot", "save", "snapshot.db")
            kept.append("snapshot.db")
        subprocess.run(["tar", "--create", "--xz", "--sort=name", "--owner=0", "--group=0", "--numeric-owner",
                        "--file", archive, *kept], cwd=folder, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    for store, members in ("sqlite", ["n1"]), ("etcd", ["n1", "n2", "n3"]):
        make(Path(sys.argv[1]).resolve().parent, members, RELEASES / f"{sys.argv[2]}-{store}.tar.xz")
