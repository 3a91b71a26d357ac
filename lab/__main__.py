"""The command line of scripts/lab."""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from rig.room import BUILD, IS_ROOT, UNSHARE, RigError
from rig.terminal import as_text, count

from . import network
from .host import Cache, run, say
from .image import image
from .package import Package, build_package
from .prompt import converse
from .runs import play
from .scenarios import SCENARIOS
from .setups import SETUPS, Lab


def scenario(name: str) -> str:
    if name != "all" and name not in SCENARIOS:
        raise argparse.ArgumentTypeError(f"there is no scenario {name!r}; --help lists them")
    return name


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/lab", description="ocf-ha on virtual machines. With no scenario, it gives a prompt.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="scenarios:\n" + "".join(f"  {name:15}{each.summary}\n" for name, each in SCENARIOS.items()))
    parser.add_argument("scenarios", metavar="SCENARIO", nargs="*", type=scenario, help="see below; or all")
    parser.add_argument("--runs", metavar="N", type=count, default=1, help="play each so often")
    parser.add_argument("--json", action="store_true", help="print each run as a line of JSON")
    parser.add_argument("--setup", choices=SETUPS, default="drbd", help="the prompt's cluster; default: drbd")
    parser.add_argument("--package", metavar="DEB", type=Path, help="default: build one")
    parser.add_argument("--old-package", metavar="DEB", type=Path, help="upgrade from it; default: the same")
    parser.add_argument("--cache", metavar="DIR", type=Path, default=BUILD / "lab", help="default: build/lab")
    parser.add_argument("--logs", metavar="DIR", type=Path, help="default: a new folder in the cache's logs/")
    parser.add_argument("--inside", metavar="IMAGE", type=Path, help=argparse.SUPPRESS)
    return parser.parse_intermixed_args(words)


def fetch_and_enter(options: argparse.Namespace, cache: Cache) -> int:
    """Does what needs the network, and then runs the lab in namespaces that end with this process."""
    cache.drop_unused()
    file = options.package or build_package()
    packages = [Package(each, cache) for each in (file, options.old_package) if each]
    folder = image(cache, [name for package in packages for name in package.dependencies()])
    signal.signal(signal.SIGINT, lambda *_: None)  # the inner lab gets it too
    return subprocess.call(["setpriv", "--pdeathsig", "KILL", *UNSHARE, sys.executable, "-B", "-m", "lab",
                            *sys.argv[1:], "--package", packages[0].file, "--inside", folder])


def play_all(lab: Lab, options: argparse.Namespace) -> int:
    names = list(SCENARIOS) if "all" in options.scenarios else list(dict.fromkeys(options.scenarios))
    passes = dict.fromkeys(names, 0)
    for number in range(1, options.runs + 1):
        for name in names:
            say(f"playing {name}")
            result = play(lab, name, number)
            passes[name] += result["passed"]
            print(json.dumps(result) if options.json else as_text(result).strip(), flush=True)
    say(f"passes of {options.runs}:{as_text(passes)}")
    return 0 if set(passes.values()) == {options.runs} else 1


def work_inside(options: argparse.Namespace, cache: Cache) -> int:
    if os.getpid() != 1:
        raise RigError("--inside is for the lab's own use")
    run("mount", "-n", "-t", "tmpfs", "-o", "mode=755", "lab", "/run")
    network.create()
    package = Package(options.package, cache)
    logs = options.logs or cache.folder / time.strftime("logs/%F-%H%M%S")
    say(f"the logs go to {logs}")
    lab = Lab(cache, options.inside, package,
              Package(options.old_package, cache) if options.old_package else package, logs)
    if options.scenarios:
        return play_all(lab, options)
    with lab.running(options.setup, "prompt") as cluster:
        converse(cluster)
    return 0


def main() -> int:
    options = parse(sys.argv[1:])
    if not IS_ROOT:
        raise RigError("it needs root, to build the image and to give the guests a network")
    return (work_inside if options.inside else fetch_and_enter)(options, Cache(options.cache))


try:
    sys.exit(main())
except RigError as error:
    sys.exit(f"lab: {error}")
except KeyboardInterrupt:
    sys.exit(130)
