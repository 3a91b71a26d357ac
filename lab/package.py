"""The .deb under test."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from rig.room import BUILD, SOURCE, RigError

from .host import Cache, run


def build_package() -> Path:
    if subprocess.run([SOURCE / "scripts/build"], stdout=2).returncode != 0:
        raise RigError("the build has failed")
    folder = BUILD / "lab-package"
    shutil.rmtree(folder, ignore_errors=True)
    run("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("*.deb"))


class Package:
    """A copy in the cache, known by its content: cpack gives the same files new dates each time."""

    def __init__(self, file: Path, cache: Cache) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, "root")
            run("dpkg-deb", "--raw-extract", file, root)
            content = [(str(path.relative_to(root)), hashlib.sha256(path.read_bytes()).digest())
                       for path in sorted(root.rglob("*")) if path.is_file()]
            self.folder = cache.entry("package", content, lambda folder: (
                shutil.copyfile(file, folder / "ocfkit.deb"), shutil.move(root, folder)))
        self.file = self.folder / "ocfkit.deb"
        self.usr = self.folder / "root/usr"

    def dependencies(self) -> list[str]:
        """The names alone, and of alternatives the first."""
        depends = run("dpkg-deb", "--field", self.file, "Depends")
        return re.findall(r"(?:^|,)\s*([a-z0-9][a-z0-9+.-]+)", depends)
