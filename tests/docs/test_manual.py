"""The manual's links lead somewhere, every page can be found, and the README's finding is real."""

import os
import re
import subprocess
import textwrap
import unittest

from support import OCF_LINT, SOURCE

README = SOURCE / "README.md"
PAGES = [README, *sorted((SOURCE / "docs").rglob("*.md"))]


def prose(page):
    """The page without its fenced code, in which `#` begins no heading."""
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text())


def anchors(page):
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def sources():
    for folder, subfolders, names in os.walk(SOURCE):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        if "CMakeCache.txt" in names:
            subfolders.clear()
        else:
            yield from (path for name in names if (path := SOURCE / folder / name).is_file())


class Manual(unittest.TestCase):
    maxDiff = None

    def test_every_link_resolves(self):
        broken = [f"{page.relative_to(SOURCE)}: {target}#{anchor}"
                  for page in PAGES for target, anchor in links(page)
                  if not target.exists() or (anchor and anchor not in anchors(target))]
        self.assertEqual(broken, [])

    def test_every_page_is_reachable_from_the_readme(self):
        unreached, queue = set(PAGES) - {README}, [README]
        while queue:
            found = {target for target, _ in links(queue.pop())} & unreached
            unreached -= found
            queue.extend(found)
        self.assertEqual(unreached, set())

    def test_every_page_that_a_source_names_exists(self):
        named = {(str(source.relative_to(SOURCE)), path.decode()) for source in sources()
                 for path in re.findall(rb"(?<![\w.-]/)\bdocs/[\w/-]+\.(?:md|svg)", source.read_bytes())}
        self.assertIn(("scripts/generate-docs", "docs/reference/rules.md"), named)
        self.assertEqual([(source, path) for source, path in named if not (SOURCE / path).exists()], [])

    def test_the_readme_shows_a_real_finding(self):
        example = "examples/missing-order.crm"
        report = subprocess.run([OCF_LINT, example], cwd=SOURCE, capture_output=True, text=True).stdout
        finding = report.partition("\n\n")[0]
        self.assertIn(textwrap.indent(f"$ ocf-lint {example}\n{finding}\n\n", "    "), README.read_text())
