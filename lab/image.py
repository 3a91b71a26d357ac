"""Builds what a guest boots: a Debian root disk, Debian's kernel, an initramfs, and the key to log in."""

import lzma
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from rig.room import RigError

from .host import PARTS, Cache, run

SUITE = "bookworm"
KERNEL = "linux-image-amd64"
# The package's libraries are not among them. They come from its Depends, so that a missing one shows.
PACKAGES = ["systemd-sysv", "udev", "dbus", "kmod", "iproute2", "procps", "psmisc", "dropbear-bin",
            "busybox-static", "python3-minimal", "resource-agents", "drbd-utils", "e2fsprogs", "xfsprogs",
            "nfs-kernel-server"]
BOOT_MODULES = ["virtio_pci", "virtio_blk", "virtio_net", "virtio_rng", "crc32c_generic", "ext4", "i6300esb"]
OTHER_MODULES = ["drbd", "xfs", "nfsv3", "nfsd", "autofs4", "softdog", "lpc_ich", "iTCO_wdt"]


def debian_sources() -> list[str]:
    """The host's own sources of the suite, with its updates."""
    lines = run("apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) $(COMPONENT)",
                "Origin: Debian", "Created-By: Packages", "Component: main").splitlines()
    suites = SUITE, f"{SUITE}-updates", f"{SUITE}-security"
    if not (sources := sorted({line for line in lines if line.split()[2] in suites})):
        raise RigError(f"apt knows no source of Debian {SUITE}. Add one, and run apt-get update")
    return sources


def install_debian(packages: list[str], folder: Path) -> None:
    how_to_fetch = run("apt-config", "dump", "--no-empty", "Acquire::http", "Acquire::https",
                       "Acquire::Check-Date", "Acquire::Check-Valid-Until")
    with tempfile.NamedTemporaryFile("w") as options:
        print(how_to_fetch, file=options, flush=True)
        run("mmdebstrap", "--variant=apt", f"--include={','.join(packages)}", f"--aptopt={options.name}",
            "--dpkgopt=force-unsafe-io",
            *(f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "locale", "man")),
            SUITE, folder / "tree", "-", stdin="\n".join(debian_sources()) + "\n")


def unpack_kernel(name: str, folder: Path) -> None:
    """Installing it would build an initramfs for every machine there is."""
    run("apt-get", "download", name, cwd=folder)
    (package,) = folder.glob("*.deb")
    run("dpkg-deb", "--extract", package, folder)
    package.unlink()
    run("depmod", "--basedir", folder, name.removeprefix("linux-image-"))


def module_files(kernel: Path, modules: list[str]) -> list[Path]:
    """With those that they depend on, in the order in which they load."""
    (release,) = (kernel / "lib/modules").iterdir()
    plan = run("modprobe", "--config", "/dev/null", "--dirname", kernel, "--set-version", release.name,
               "--show-depends", "--all", *modules)
    return list(dict.fromkeys(Path(file) for file in re.findall(r"(?m)^insmod (.*\.ko)", plan)))


def install_kernel(kernel: Path, tree: Path) -> None:
    (release,) = (kernel / "lib/modules").iterdir()
    for file in *module_files(kernel, BOOT_MODULES + OTHER_MODULES), *release.glob("modules.[bo]*"):
        run("install", "-D", "--mode=644", file, tree / file.relative_to(kernel))
    run("depmod", "--basedir", tree, release.name)


def make_initramfs(kernel: Path, tree: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name in "bin", "dev", "modules", "root":
            (root / name).mkdir()
        shutil.copy(tree / "bin/busybox", root / "bin")
        (root / "bin/sh").symlink_to("busybox")
        shutil.copy(PARTS / "init", root)
        for place, file in enumerate(module_files(kernel, BOOT_MODULES)):
            shutil.copy(file, root / f"modules/{place:02}-{file.name}")
        run("cpio", "--create", "--format=newc", "-O", target, stdin=run("find", ".", cwd=root), cwd=root)


def decompressed(vmlinuz: bytes) -> bytes:
    """QEMU can start that directly. A guest would take seconds to unpack it at each boot."""
    setup_sectors, payload_offset = vmlinuz[0x1F1], int.from_bytes(vmlinuz[0x248:0x24C], "little")
    return lzma.LZMADecompressor().decompress(vmlinuz[(setup_sectors + 1) * 512 + payload_offset:])


def assemble(debian: Path, kernel: Path, folder: Path) -> None:
    tree = folder / "tree"
    run("cp", "--archive", debian / "tree", tree)
    install_kernel(kernel, tree)
    run("chroot", tree, "sh", stdin=(PARTS / "trim").read_text())
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", folder / "key")
    run("install", "-D", "--mode=600", folder / "key.pub", tree / "root/.ssh/authorized_keys")
    (folder / "kernel").write_bytes(decompressed(next(kernel.glob("boot/vmlinuz-*")).read_bytes()))
    make_initramfs(kernel, tree, folder / "initramfs")
    run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", tree, folder / "root.raw", "2G")
    shutil.rmtree(tree)


def image(cache: Cache, dependencies: Iterable[str]) -> Path:
    """A folder with `kernel`, `initramfs`, `root.raw` and `key`."""
    packages = sorted({*PACKAGES, *dependencies})
    debian = cache.entry("debian", (SUITE, packages), lambda folder: install_debian(packages, folder))
    name = re.findall(r"Depends: (linux-image-\S+)", run("apt-cache", "depends", KERNEL))[0]
    kernel = cache.entry("kernel", name, lambda folder: unpack_kernel(name, folder))
    recipe = [file.read_text() for file in (Path(__file__), PARTS / "init", PARTS / "trim")]
    return cache.entry("image", (debian, kernel, recipe), lambda folder: assemble(debian, kernel, folder))
