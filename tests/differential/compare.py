"""Sets the linter's verdict on a configuration against the scheduler's."""

import json
import subprocess
import xml.etree.ElementTree as ET

from support import OCF_LINT

from .cib import as_text
from .plays import Refused, Stage

SAFE = "passed, and no play breaks it"
UNSAFE = "rejected, and a play breaks it"
MISS = "miss"
FALSE_ALARM = "suspected false alarm"
CONTRADICTORY = "set aside: ocf-lint reports constraints that contradict each other"
IDLE_PASSED = "set aside: upper starts in no play; passed"
IDLE_REJECTED = "set aside: upper starts in no play; rejected"
COMPARED = (SAFE, UNSAFE, MISS, FALSE_ALARM)
SET_ASIDE = (CONTRADICTORY, IDLE_PASSED, IDLE_REJECTED)

MENDED = "mended by --fix: no play breaks it, and all still starts"
NOT_MENDED = "left alone by --fix"
HARMED = "harmed by --fix"
MENDINGS = (MENDED, NOT_MENDED, HARMED)

STACK_RULES = {"stack-order", "stack-colocation"}
CONTRADICTION_RULES = {"order-cycle", "affinity-conflict", "invalid-role", "unknown-reference"}


def lint(text):
    """The rules that report an error."""
    run = subprocess.run([OCF_LINT, "--format", "json", "-"], input=text, capture_output=True, text=True,
                         timeout=120)
    if run.returncode not in (0, 1):
        raise Refused(f"ocf-lint: {run.stderr}")
    return {finding["rule"] for finding in json.loads(run.stdout)["findings"]
            if finding["severity"] == "error"}


def compare(text, folder, linter=lint):
    """The outcome, and the scene that breaks the invariant if there is one."""
    errors = linter(text)
    if errors & CONTRADICTION_RULES:
        return CONTRADICTORY, None
    stage = Stage(text, folder)
    scene = stage.first_breach()
    if not stage.upper_ran:
        return IDLE_REJECTED if errors & STACK_RULES else IDLE_PASSED, None
    if errors & STACK_RULES:
        return UNSAFE if scene else FALSE_ALARM, scene
    return MISS if scene else SAFE, scene


def fix(text, folder):
    path = folder / "mended.xml"
    path.write_text(text)
    run = subprocess.run([OCF_LINT, "--fix", path], capture_output=True, text=True, timeout=120)
    if run.returncode not in (0, 1):
        raise Refused(f"ocf-lint --fix: {run.stderr}")
    return path.read_text()


def mend(text, folder, fixer=fix):
    """The outcome of --fix on a rejected configuration, and what harm it has done."""
    mended = fixer(text, folder)
    if mended == text:
        return NOT_MENDED, None
    if left := lint(mended) & STACK_RULES:
        return HARMED, f"half a fix, which leaves {', '.join(sorted(left))}"
    stage = Stage(mended, folder)
    if stopped := Stage(text, folder).started() - stage.started():
        return HARMED, f"no longer starts: {', '.join(sorted(stopped))}"
    scene = stage.first_breach()
    return HARMED if scene else MENDED, scene


def reductions(text):
    """The configuration with one element or attribute less, in every way."""
    root = ET.fromstring(text)
    for section in ("constraints", "tags", "rsc_defaults", "resources"):
        for parent in list(root.find(f"configuration/{section}").iter()):
            for place, child in enumerate(list(parent)):
                if "instance_attributes" not in (parent.tag, child.tag):
                    parent.remove(child)
                    yield as_text(root)
                    parent.insert(place, child)
            if section == "constraints":
                for name in sorted(set(parent.attrib) - {"id", "score"}):
                    value = parent.attrib.pop(name)
                    yield as_text(root)
                    parent.set(name, value)


def shrink(text, scene, folder, linter=lint):
    """A smaller configuration with the same disagreement: a miss in `scene`, or else a false alarm."""
    def disagrees(smaller):
        errors = linter(smaller)
        if errors & CONTRADICTION_RULES or bool(errors & STACK_RULES) == bool(scene):
            return False
        stage = Stage(smaller, folder)
        if scene:
            return stage.replay(scene.steps)
        return not stage.first_breach() and stage.upper_ran

    def still_shows(smaller):
        try:
            return 'id="lower"' in smaller and disagrees(smaller)
        except Refused:
            return False

    kept = 0  # The reductions before this place have been tried.
    while found := next(((place, smaller) for place, smaller in enumerate(reductions(text))
                         if place >= kept and still_shows(smaller)), None):
        kept, text = found
    return text
