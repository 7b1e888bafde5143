import json

import pytest

from mindscape.domain.vault.pages.linking import Ids, Resolver
from mindscape.domain.vault.pages.passages import parse_note

IDS = Ids(b"key", "scope", "")


def marks(text):
    return [mark.text for passage in parse_note(text).passages for mark in passage.marks]


def resolving(paths):
    found = {path: IDS.found("/v", f"/v/{path}", alone=False) for path in paths}
    resolver, path_of = (
        Resolver(IDS, found.values()),
        {page.endings[-1]: path for path, page in found.items()},
    )

    def resolve(source, written):
        link = resolver.link(found[source], source, written)
        return link and path_of.get(link.entity)

    return resolve


def test_links_and_tags_agree_with_obsidians_own_parse_in_every_file(samples):
    folder = samples / "obsidian/syntax-cases"
    parses = json.loads((samples / "obsidian/syntax-cases.obsidian-metadata.json").read_text())
    assert {str(path.relative_to(folder)) for path in folder.rglob("*.md")} == set(parses)
    # Obsidian saw a larger vault, so the notes that its links lead to are taken to be there.
    ends = {end for parse in parses.values() for end in parse["resolveLinkToPath"].values() if end}
    resolve = resolving({*parses, *(end for end in ends if end.endswith(".md"))})
    for path, parse in parses.items():
        found = [mark for each in parse_note((folder / path).read_text()).passages for mark in each.marks]
        cached = parse["cachedMetadata"]
        links = [
            each["link"] for kind in ("frontmatterLinks", "links", "embeds") for each in cached.get(kind, [])
        ]
        assert sorted(mark.text for mark in found if not mark.is_tag) == sorted(links), path
        assert sorted(mark.text for mark in found if mark.is_tag) == sorted(parse["getAllTags"]), path
        for written, end in parse["resolveLinkToPath"].items():
            is_edge = end and end.endswith(".md") and not written.startswith("#")
            assert resolve(path, written) == (end if is_edge else None), (path, written)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[A]] ![[B#Part|label]] [c](dir/C%20d.md) [e](<E f.md>)", ["A", "B#Part", "dir/C d.md", "E f.md"]),
        ("| a |\n|---|\n| [[A\\|label]] |", ["A"]),
        ("`[[A]] #a`\n\n```\n[[B]] #b\n```\n\n    [[C]]\n\n<!-- [[D]] -->", []),
        ("%% [[A]] #a %%\n> [!tip]- See [[B]]\n> - #b", ["A", "#a", "B", "#b"]),
        ("#a/b, **#c** #1984 #y1984 x#no http://x.test/#no #größe", ["#a/b", "#c", "#y1984", "#größe"]),
        ("[web](https://x.test/A.md) <mailto:a@x.test> [[]] \\[\\[A]]", []),
        (
            "---\ntags: [a, '#b', two words]\nup: '[[A]]'\nsee: in [[B]]\non: {{date}}\n---\n",
            ["A", "#a", "#b"],
        ),
        ("---\ntags: a, b\n---\n", []),
        ("---\na: &a [*a, '[[A]]']\n---\n", ["A"]),
    ],
)
def test_links_and_tags_are_read_where_obsidian_reads_them(text, expected):
    assert marks(text) == expected


def test_a_link_leads_to_the_exact_path_then_into_its_own_folder_then_to_the_least_deep():
    resolve = resolving(
        ["Top.md", "a/Top.md", "a/Twin.md", "a/From.md", "b/c/Twin.md", "b/c/From.md", "Étude.md"]
    )
    assert resolve("a/From.md", "top") == "Top.md"
    assert resolve("a/From.md", "./Top.md") == "a/Top.md"
    assert resolve("b/c/From.md", "Twin#Part") == "b/c/Twin.md"
    assert resolve("Top.md", "Twin") == "a/Twin.md"
    assert resolve("Top.md", "c/twin") == "b/c/Twin.md"
    assert resolve("b/c/From.md", "../../a/Twin") == "a/Twin.md"
    assert resolve("Top.md", "E\u0301TUDE") == "Étude.md"
    assert resolve("Top.md", "x/Twin") is None


def test_a_note_is_cut_at_its_headings_and_where_it_is_long():
    long = "\n\n".join(["word " * 100] * 10)
    text = f"---\nby: Ana\n---\n# Trip\n## Empty\n## Food\nSoup.\n```\n# code\n```\n### Later\n{long}"
    passages = parse_note(text).passages
    assert [[each.text for each in p.headings] for p in passages[:2]] == [
        ["Trip", "Food"],
        ["Trip", "Food", "Later"],
    ]
    assert passages[0].body == "by: Ana\n\n## Empty\nSoup.\n```\n# code\n```"
    assert [p.body.count("word") for p in passages[1:]] == [500, 500]
