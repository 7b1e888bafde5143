import re
from dataclasses import fields

from graphql import parse, validate

from mindscape.domain.topics import PAYLOADS
from mindscape.graphql.schema import schema
from mindscape.settings import Settings
from tests.support.scratch import CHECKOUT

PAGES = {path: path.read_text() for path in [CHECKOUT / "README.md", *(CHECKOUT / "docs").rglob("*.md")]}


def test_every_setting_is_listed_and_each_limit_with_its_default():
    page = PAGES[CHECKOUT / "docs/reference/settings.md"]
    for setting in fields(Settings):
        default = f" | {setting.default}" if setting.name.startswith("max_") else ""
        assert f"`MINDSCAPE_{setting.name.upper()}`{default}" in page


def test_every_topic_is_listed():
    assert [
        topic for topic in PAYLOADS if f"`{topic}`" not in PAGES[CHECKOUT / "docs/reference/log.md"]
    ] == []


def test_every_query_shown_is_valid():
    shown = re.findall(
        r"(?s)```graphql\n(.*?)```|query '(.*?)'|\"query\": \"(.*?)\"}", "".join(PAGES.values())
    )
    assert len(shown) >= 3
    assert [error for query in shown for error in validate(schema._schema, parse("".join(query)))] == []


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", text):
            page = (path.parent / target).resolve()
            assert page.exists(), (path.name, target)
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(page, ""))
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]


def test_every_file_that_the_recipes_name_exists():
    recipes = PAGES[CHECKOUT / "docs/architecture.md"] + PAGES[CHECKOUT / "docs/reference/internals.md"]
    named = re.findall(r"`([a-z_/]+/(?:[a-z_]+\.(?:py|ts))?)`", recipes)
    assert len(named) >= 20
    built = {"mindscape/static/"}
    roots = (CHECKOUT, CHECKOUT / "mindscape")
    assert {name for name in named if not any((root / name).exists() for root in roots)} <= {
        "sources/",
        *built,
    }
