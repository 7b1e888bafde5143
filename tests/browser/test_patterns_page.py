from playwright.sync_api import expect

SUBMIT = 'mutation($text: String!) { submitTurn(input: {text: $text, thread: "t"}) { position } }'
TRACKS = '{ sharedContext(thread: "t", wait: 15) { tracks { reason } } }'


def test_a_pattern_is_added_matched_by_its_marker_reviewed_and_edited(screen, workspace):
    page, dialog, opened = screen.page, screen.page.get_by_role("dialog"), screen.region("Open pattern")
    page.goto(workspace.link(view="patterns"))
    screen.press("Add a pattern")
    given = {"Name": "Scope creep", "Description": "Adds a wish.", "Markers": "while you're at it"}
    for label, text in (given | {"Do": "[short] List it.", "Vulnerabilities": "haste"}).items():
        dialog.get_by_label(label, exact=True).fill(text)
    screen.press("Save")
    expect(dialog.get_by_role("alert")).to_contain_text("needs a safeguard")
    dialog.get_by_label("Safeguards").fill("Promise no date.")
    screen.press("Save")
    expect(opened).to_contain_text("List it. (short)")

    workspace.ask(SUBMIT, text="While you're at it, make my <b>logo</b> bigger")
    assert "only markers count" in workspace.ask(TRACKS)["sharedContext"]["tracks"][0]["reason"]
    screen.press("To review 1")
    expect(screen.region("To review")).to_contain_text("make my <b>logo</b> bigger")
    assert screen.serious_faults() == []
    screen.press("Reject")
    expect(screen.region("To review")).to_contain_text("No use awaits a review.")

    page.get_by_role("button", name="Scope creep").click()
    expect(opened).to_contain_text("Reliability0.67")
    screen.press("Edit")
    dialog.get_by_label("Direct variation").fill("Say no.")
    screen.press("Save")
    expect(opened).to_contain_text("Direct: Say no.")
    expect(opened).to_contain_text("List it. (short)")
