"""Every relative link in the manual leads to a file and a heading, and the README lists every page."""
import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
README = SOURCE / "README.md"
PAGES = sorted((SOURCE / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if not re.match(r"\w+:", target)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and SOURCE in target.parents and (not anchor or anchor in anchors(target))


class Links(unittest.TestCase):
    maxDiff = None

    def test_no_link_is_broken(self):
        found = [(page, link) for page in [README, SOURCE / "CHANGELOG.md", *PAGES] for link in links(page)]
        self.assertGreater(len(found), len(PAGES))
        self.assertEqual([f"{page.name}: {link}" for page, link in found if not leads_somewhere(page, link)], [])

    def test_the_readme_lists_every_page(self):
        self.assertEqual({f"docs/{page.name}" for page in PAGES} - set(links(README)), set())


if __name__ == "__main__":
    unittest.main()
