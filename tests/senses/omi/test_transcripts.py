"""Each utterance is in memory once, in whatever order and however often Omi sends it."""

KETTLE, PLUMBER = "The kettle has been leaking since Monday.", "I will ring the plumber about it."


def test_retries_and_late_segments_find_their_place_and_silence_splits(omi):
    first, second = omi.segment(KETTLE, 1, 4), omi.segment(PLUMBER, 5, 8, 1, is_user=True)
    omi.live(10, second)
    omi.live(15, first)
    omi.live(40, second, first)
    omi.live(45, omi.segment("And the", 41, 42, id="a"))
    omi.live(47, omi.segment("And the tap drips.", 41, 44, id="a"))
    omi.live(50, omi.segment("And the", 41, 42, id="a"))
    omi.live(60, omi.segment("We are connected again.", 0, 2))
    omi.live(200, omi.segment("Lunch is ready.", 0, 2))
    omi.live(201, omi.segment("That was good soup.", 900, 901))
    assert omi.talks() == [
        [
            f"SPEAKER_00: {KETTLE}",
            f"user: {PLUMBER}",
            "SPEAKER_00: And the tap drips.",
            "SPEAKER_00: We are connected again.",
        ],
        ["SPEAKER_00: Lunch is ready."],
        ["SPEAKER_00: That was good soup."],
    ]


def test_a_finished_conversation_takes_the_place_of_its_fragments_and_of_itself(omi):
    omi.live(5, omi.segment("The kettle has been", 1, 3), omi.segment("leaking since monday", 3, 4))
    omi.live(9, omi.segment("I will ring the plumper about it", 5, 8, 1, is_user=True))
    omi.live(135, omi.segment("It is Monday.", 0, 2))
    omi.command(
        f'nameSpeaker(input: {{conversation: "{omi.episodes()[0]["conversation"]}", '
        'speaker: "SPEAKER_00", name: "Ana"})'
    )
    said = omi.segment(KETTLE, 1, 4), omi.segment(PLUMBER, 5, 8, 1, is_user=True)
    notes = {"title": "A leak", "overview": "It drips.", "action_items": [{"description": "Ring them"}]}
    for seconds in (140, 170):
        omi.finish(seconds, *said, structured=notes)
    omi.live(175, omi.segment("leaking since Monday", 2.9, 4))
    finished, later = omi.talks()
    assert finished[:2] == [f"Ana: {KETTLE}", f"user: {PLUMBER}"]
    assert set(finished[2:]) == {"Omi: A leak\n\nIt drips.", "Omi: To do: Ring them"}
    assert later == ["SPEAKER_00: It is Monday."]

    edited = omi.segment("I will ring the landlord.", 5, 8, 1, is_user=True)
    omi.finish(300, said[0], edited)
    assert omi.talks() == [[f"Ana: {KETTLE}", "user: I will ring the landlord."], later]
    omi.finish(310, *said)
    assert omi.talks() == [finished[:2], later]

    omi.command('erase(input: {conversation: "omi/m1"})')
    omi.finish(320, *said)
    assert omi.talks() == [later]
    assert not any(map(omi.holds, ("kettle", "plumper", "landlord")))


def test_words_tell_where_times_do_not_and_a_discarded_conversation_leaves_nothing(omi):
    said = omi.segment(KETTLE, 1, 4), omi.segment("Yes.", 5, 6, 1)
    omi.live(7, *said)
    omi.finish(500, *(it | {"start": it["start"] + 50, "end": it["end"] + 50} for it in said), began=-(10**7))
    assert [it["conversation"] for it in omi.episodes()] == ["omi/m1"] * 2

    omi.live(520, omi.segment("Hm, where are my keys?", 0, 2))
    omi.finish(650, omi.segment("Hm, where are my keys?", 0, 2), began=None, id="m2", discarded=True)
    assert len(omi.talks()) == 1


def test_what_the_owner_erased_or_guarded_while_it_was_live_stays_so(omi):
    said = omi.segment(KETTLE, 1, 4), omi.segment(PLUMBER, 5, 8, 1)
    omi.live(9, *said)
    kettle, plumber = (it["key"] for it in omi.episodes())
    omi.command(f'erase(input: {{keys: ["{kettle}"]}})')
    omi.command(f'reclassify(input: {{key: "{plumber}", sensitivity: FORBIDDEN}})')
    omi.finish(140, *said)
    assert not omi.holds("kettle")
    assert [(it["conversation"], it["sensitivity"]) for it in omi.episodes()] == [("omi/m1", "FORBIDDEN")]


def test_what_comes_during_a_pause_waits_for_its_end(omi):
    omi.steer("mindscape.omi", "PAUSE")
    omi.live(5, omi.segment(KETTLE, 1, 4))
    omi.finish(130, omi.segment(KETTLE, 1, 4))
    omi.live(300, omi.segment(PLUMBER, 1, 4))
    omi.carry(310)
    assert omi.talks() == []

    omi.steer("mindscape.omi", "RESUME")
    omi.carry(600)
    assert omi.talks() == [[f"SPEAKER_00: {KETTLE}"], [f"SPEAKER_00: {PLUMBER}"]]
    omi.command('erase(input: {scope: "default"})')
    assert not omi.holds("kettle")
