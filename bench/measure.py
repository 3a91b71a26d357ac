"""Measure ocf-run, ocf-lint and ocf-ha against Pacemaker's tools. Exits 1 if a target is missed."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import configurations
import engine
import mount
import runner

PROGRAMS = Path(__file__).resolve().parent.parent / "build/bin"
Command = list[str | Path]
missed = []


def medians(rounds: int, *commands: Command, status: int = 0) -> list[float]:
    """Milliseconds for each command. They take turns, so that a change in load hits all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds + 1):
        for command, taken in zip(commands, times):
            start = time.perf_counter()
            run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            taken.append((time.perf_counter() - start) * 1000)
            if run.returncode != status:
                sys.exit(f"{command} exited with {run.returncode}")
    return [statistics.median(taken[1:]) for taken in times]


def peak_megabytes(command: Command) -> float:
    run = subprocess.run(["time", "--format=%M", *command], check=True, capture_output=True, text=True)
    return int(run.stderr.split()[-1]) * 1024 / 1e6


def report(what: str, figure: float, detail: str = "", least: float = 0, most: float = 0) -> None:
    target = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    if figure < least or 0 < most < figure:
        missed.append(what)
    print(f"| {what} | {figure:.3g} | {target} | {detail} |", flush=True)


def ratio(what: str, top: float, bottom: float, least: float = 0, most: float = 0) -> None:
    report(what, top / bottom, f"{top:.1f} / {bottom:.1f}", least, most)


def measure_lint(folder: Path, generator: str | None) -> None:
    def lint(name: str, text: str) -> Command:
        (folder / name).write_text(text)
        return [PROGRAMS / "ocf-lint", folder / name]

    def services(count: int) -> str:
        if generator:
            return subprocess.run(
                [generator, str(count), "3"], check=True, capture_output=True, text=True
            ).stdout
        return configurations.as_cib(configurations.services(count))

    small, large = lint("small.xml", services(1000)), lint("large.xml", services(10000))
    theirs, ours, ours_large = medians(15, ["crm_verify", "--xml-file", small[1]], small, large)
    ratio("`crm_verify` / `ocf-lint`, 1,000 resources", theirs, ours, least=50)
    ratio("`ocf-lint`, 10,000 / 1,000 resources", ours_large, ours, most=13)
    report("`ocf-lint`, 10,000 resources, peak MB", peak_megabytes(large), most=200)
    for what, shape in ("one chain", configurations.chain), ("two sets", configurations.two_sets):
        few, many = medians(9, *(lint(f"{n}.xml", configurations.as_cib(shape(n))) for n in (1000, 10000)))
        ratio(f"`ocf-lint`, {what}, 10,000 / 1,000 resources", many, few, most=13)
    made = configurations.services(10000)
    cib, crm, pcs = medians(
        21,
        lint("same.xml", configurations.as_cib(made)),
        lint("same.crm", configurations.as_crm(made)),
        lint("same.sh", configurations.as_pcs(made)),
    )
    ratio("`ocf-lint`, 10,000 resources, crm text / CIB", crm, cib, most=1)
    ratio("`ocf-lint`, 10,000 resources, pcs script / CIB", pcs, cib, most=1)


def measure_faulty_inputs(folder: Path) -> None:
    def lint(text: str, *flags: str) -> Command:
        path = folder / f"faulty-{len(text)}"
        path.write_text(text)
        return [PROGRAMS / "ocf-lint", *flags, path]

    broken = (lint(configurations.as_cib(configurations.broken_pairs(n)), "--diff") for n in (100, 1000))
    few, many = medians(5, *broken, status=1)
    ratio("`ocf-lint --diff`, 1,000 / 100 broken pairs", many, few, most=13)
    few, many = medians(5, *(lint(configurations.all_apart(n)) for n in (200, 2000)))
    ratio("`ocf-lint`, one `apart` rule, 2,000 / 200 services and nodes", many, few, most=13)
    groups = [lint(configurations.reversed_group(n)) for n in (1000, 10000)]
    few, many = medians(3, *groups, status=1)
    ratio("`ocf-lint`, a reversed group, 10,000 / 1,000 resources", many, few, most=13)
    printed = len(subprocess.run(groups[1], capture_output=True).stdout)
    report("`ocf-lint`, a reversed group of 10,000, MB printed", printed / 1e6, most=10)


def measure_engine(folder: Path) -> None:
    for scheduler in "basic", "static", "dynamic":
        few, many = engine.placement_times(folder, scheduler, 1000, 10000)
        report(f"Placement, `{scheduler}`, 10,000 services, seconds", many / 1000, most=1)
        ratio(f"Placement, `{scheduler}`, 10,000 / 1,000 services", many, few, most=13)
    ours = engine.idle_daemon(folder)
    report("Idle `ocf-ha`, resident MB", ours.resident, most=30)
    report("Idle `ocf-ha`, proportional MB", ours.share)
    if theirs := engine.idle_pacemaker(folder):
        report("Idle Pacemaker and corosync, resident MB", theirs.resident)
        report("Idle Pacemaker and corosync, proportional MB", theirs.share)
    else:
        print("Pacemaker's memory is not measured: that needs root, pacemaker and corosync", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generator", help="a program that prints a safe CIB, given RESOURCES NODES")
    parser.add_argument("--actions", default="100000", help="over how many actions growth is measured")
    parser.add_argument("--engine", action="store_true", help="measure ocf-ha alone")
    parser.add_argument("--lint", action="store_true", help="measure ocf-lint alone")
    chosen = parser.parse_args()
    generator, actions = chosen.generator, chosen.actions
    print("| Measure | Result | Target | Milliseconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OCF_RUN_DIR=f"{folder}/run", PATH=os.environ["PATH"] + ":/usr/sbin")
        if not chosen.lint:
            measure_engine(Path(folder))
        if not chosen.engine:
            measure_lint(Path(folder), generator)
            measure_faulty_inputs(Path(folder))
        if chosen.engine or chosen.lint:
            return 1 if missed else 0
        for row in runner.measure():
            report(*row)
    ratio("monitor, Filesystem / `ocf:ocfkit:mount`", *mount.monitor_times(), least=mount.TARGET)
    if subprocess.run([PROGRAMS / "bench-executor", actions]).returncode != 0:
        missed.append("the embedded executor")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
