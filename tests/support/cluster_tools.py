"""Has the real crmsh, pcs and Pacemaker work on a CIB in a file. No cluster is involved."""

import os
import shutil
import subprocess
from pathlib import Path

EMPTY_CIB = (
    '<cib crm_feature_set="3.16.1" validate-with="pacemaker-3.9" epoch="1" num_updates="0" '
    'admin_epoch="0"><configuration><crm_config/><nodes/><resources/><constraints/></configuration>'
    "<status/></cib>"
)

# pcs takes no CIB_file from its caller, and would ask a live cluster. This stands between.
PCS_ON_A_FILE = """#!/bin/sh
case "$1 $2" in
"cluster cib") exec cp "$LIVE_CIB" "$3" ;;
"cluster cib-push") exec cp "$3" "$LIVE_CIB" ;;
esac
case " $* " in *" -f "*) exec "$REAL_PCS" "$@" ;; esac
exec "$REAL_PCS" -f "$LIVE_CIB" "$@"
"""

# crmsh does not start unless it can write its log and cache, and give the log to the cluster's user.
OWN_LOG = """mount -t tmpfs log /var/log/crmsh; mount -t tmpfs cache /var/cache
exec unshare --map-user=hacluster --map-group=haclient "$@"
"""


class Refused(Exception):
    pass


def run(folder: Path, *command: str | Path, **env: str) -> str:
    if os.geteuid() != 0 and command[0] in ("crm", "bash"):
        command = ("unshare", "--map-root-user", "--mount", "sh", "-ec", OWN_LOG, "sh", *command)
    settings = {**os.environ, "HOME": str(folder), **env}
    done = subprocess.run(
        command, cwd=folder, env=settings, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    if done.returncode != 0 or ("load" in command and "syntax" in done.stderr):
        raise Refused(f"{command[0]} refuses it: {done.stderr}{done.stdout}")
    return done.stdout


def load(path: Path, folder: Path, strict: bool = True) -> Path:
    """The CIB that crm text (*.crm) or a script (*.sh) makes. With `strict`, no command may fail."""
    cib = folder / "made.xml"
    cib.write_text(path.read_text() if path.suffix == ".xml" else EMPTY_CIB)
    if path.suffix == ".crm":
        run(folder, "crm", "--force", "configure", "load", "update", path, CIB_file=str(cib))
    elif path.suffix == ".sh":
        programs = folder / "programs"
        programs.mkdir(exist_ok=True)
        for name, text in ("pcs", PCS_ON_A_FILE), ("sudo", '#!/bin/sh\nexec "$@"\n'):
            (programs / name).write_text(text)
            (programs / name).chmod(0o755)
        run(
            folder,
            "bash",
            "-e" if strict else "+e",
            path,
            PATH=f"{programs}:{os.environ['PATH']}",
            LIVE_CIB=str(cib),
            CIB_file=str(cib),
            REAL_PCS=shutil.which("pcs") or "pcs",
        )
    run(folder, "crm_simulate", "--run", "--xml-file", cib)
    return cib


def as_crm_text(cib: Path, folder: Path) -> str:
    return run(folder, "crm", "--display=plain", "configure", "show", CIB_file=str(cib))
