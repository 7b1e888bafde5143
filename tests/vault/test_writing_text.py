import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from mindscape.domain.vault.filenames import folded, folder_of, stem_of, wikilink
from mindscape.domain.vault.markup import callout, code, inline, plain, prose
from tests.support.exported_vaults import read_markdown

PIECES = [
    *"`*_\\|-+=>#$%<![]()~^: a1.\n\r\t\u2028\0",
    *(
        "[[x]]",
        "![[x]]",
        "#tag",
        "---",
        "```",
        "````",
        "~~~",
        "dataviewjs",
        "<%* x %>",
        "%%",
        "`$= x`",
        "`= x`",
    ),
    *("![a](https://example.org/a.png)", "<img src=x>", "[!note]", "`code`", "**bold**", "\n- ", "\n    "),
    *("a:: b", "www.example.org", "[a]: b", "&lt;", "\n\n", "\n|a|b|\n|-|-|\n"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def test_the_reader_of_these_tests_sees_what_would_act():
    for text in ("#tag", "<b>", "![a](b)", "```js\na\n```", "`$= a`", "a <% b", "%% a", "---", "https://a.b"):
        assert read_markdown(text).active, text
    assert read_markdown("[[a|b]] `[[c]]` \\[\\[d]]").links == ["a"]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(texts)
def test_no_text_acts_or_leaves_its_place(text):
    blocks = (
        callout("note", inline(text), prose(text)),
        callout("note", "", code(text)),
        f"- {inline(text)}",
    )
    found = read_markdown("\n\n".join([*blocks, wikilink("one.md", plain(text)), "[[last]]"]))
    assert (found.active, found.links) == ([], ["one", "last"])
    assert all(line.startswith(">") for block in blocks[:2] for line in block.splitlines())


def test_escaped_text_reads_as_it_was_written():
    text = r"See [[x]], #tag, <b>a</b>, a_b, *.py, $1, C:\dir, &lt; and https://example.org/?a==b"
    assert read_markdown(inline(text)).shown.strip() == text


def test_a_reply_keeps_its_lists_bold_words_and_code():
    reply = "## Plan\n1. Run `make test`\n- **Then** ship\n```dataviewjs\nlet a = [[1]]\n```"
    assert prose(reply) == [
        "**Plan**",
        "1. Run `make test`",
        "- **Then** ship",
        "```",
        "let a = [[1]]",
        "```",
    ]


@pytest.mark.parametrize(
    "name",
    ["../../etc", "a\\b:c*?", "CON", "com1.txt", "nul .a", ". .", "", "é" * 300, "a#b^[c]|%%", "a\u202e\n"],
)
def test_every_system_takes_a_name(name):
    for stem in (stem_of(name), folder_of(name)):
        assert is_valid_filename(f"{stem}.md", platform="universal")
        assert stem.isprintable()
        assert stem == stem.strip(". ")
        assert len(stem.encode()) < 100
        assert not set(stem) & set("#^[]|%/")


def test_no_note_passes_for_an_agents_instructions():
    assert [stem_of(name) for name in ("Claude", "AGENTS", "Claudia")] == ["_Claude", "_AGENTS", "Claudia"]


def test_names_that_some_file_system_confuses_are_alike():
    assert folded("Inês") == folded("INE\u0302S") != folded("Ines")
