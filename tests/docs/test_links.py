import re

import pytest

from tests.docs.manual import PAGES, ROOT, page


def links(name):
    found = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(name))
    here = PAGES[name]
    return [((here.parent / (target or here.name)).resolve(), anchor) for target, anchor in found]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for path, anchor in links(name):
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_leads_to_every_page():
    reached = {path for path, _ in links("README.md")}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.md")} <= reached


def test_every_picture_is_shown():
    shown = {path for name in PAGES for path, _ in links(name)}
    assert {path.resolve() for path in ROOT.glob("screenshots/*")} <= shown
