import re

from playwright.sync_api import expect

from mindscape_client import Changed, Client, CouldNot, Organism

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_card_sends_overrides_and_follows_each_to_what_changed(page, screen, workspace):
    with Client(workspace.server.url, workspace.server.token, workspace.name) as client:
        mail = Organism("mail", label="Mail", creature="centaur", overrides=["skip"], client=client)
        mail.on("edit")(lambda override: Changed("Changed the draft.", "Thursday", override.value))

        @mail.on("reject")
        def reject(override):
            raise CouldNot(f"It has left already, so: {override.note}")

        assert mail.pause_point()
        assert client.flush()
        page.goto(workspace.link(select="organism:mail"))
        card = screen.card("Mail")
        latest = card.get_by_role("list", name="Overrides sent").get_by_role("listitem").first

        screen.press("Edit…")
        page.keyboard.type(MARKUP)
        page.keyboard.press("Enter")
        expect(latest).to_contain_text(
            re.compile(f"Edit.*Done.*Changed the draft.*Thursday{re.escape(MARKUP)}")
        )
        screen.press("Reject…")
        page.keyboard.type("Too curt")
        page.keyboard.press("Enter")
        expect(latest).to_contain_text(re.compile("Could not.*left already, so: Too curt"))
        screen.press("Skip")
        expect(latest).to_contain_text(re.compile("Skip.*Sent.*It waits until"))

        card.get_by_role("button", name="Pause").press("Enter")
        expect(latest).to_contain_text(re.compile("Pause.*Acknowledged"))
        assert not mail.pause_point("the next letter", timeout=0)
        expect(latest).to_contain_text(re.compile("Done.*stopped before: the next letter"))
        expect(screen.organisms).to_contain_text(["paused"])
        assert screen.serious_faults() == []
        expect(card.get_by_role("button", name="Resume")).to_be_focused()
        page.keyboard.press("Enter")
        assert mail.pause_point(timeout=30)

    made = workspace.ask('mutation { createToken(input: {name: "a", role: APPROVER}) { token } }')
    page.goto(workspace.link(token=made["createToken"]["token"], select="organism:mail"))
    expect(card.get_by_role("button", name=re.compile("Reject|Edit|Skip|Pause|Resume"))).to_have_text(
        ["Reject…"]
    )
