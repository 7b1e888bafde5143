"""A real IMAP server is read."""

import socket
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta
from email.message import EmailMessage
from functools import partial

from mindscape.application.clock import now
from mindscape.domain.errors import Unavailable
from mindscape.infrastructure.channels.imap import open_folder
from tests.support.mail import PASSWORD, letter
from tests.support.memory import said, tables_holding


def with_attachments(size):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "cy@example.com", "Plans"
    mail.set_content("Here they are.")
    for name in ("roof.pdf", "Küche.pdf"):
        mail.add_attachment(b"x" * size, "application", "pdf", filename=name)
    return mail.as_bytes()


def test_all_sorts_of_mail_are_read_as_text_and_the_mailbox_is_left_as_it_was(desk):
    html = "<style>p{}</style><p>Tea &amp; cake at five.</p><blockquote>Earlier words</blockquote>"
    desk.deliver(letter("Ancient", "Too old."), msg_time=now() - timedelta(days=30))
    desk.deliver(
        letter("Ferry", "Which ferry?\n\n-- \nBo Lind, Harbour Ltd", Message_ID="<ferry@example.com>"),
        letter(
            "Re: Ferry",
            "The early one.\n\nOn 2 May, Bo wrote:\n> Which ferry?",
            References="<ferry@example.com>",
        ),
        letter(
            "=?koi8-r?b?8NLJ18XU?=",
            "Добрый день".encode("koi8-r"),
            "=?iso-8859-1?q?J=F6rg?= <jorg@example.com>",
            Content_Type="text/plain; charset=koi8-r",
        ),
        letter("Tokyo", "こんにちは".encode("iso-2022-jp"), Content_Type="text/plain; charset=iso-2022-jp"),
        letter("Tea", html, Content_Type="text/html", List_Id="<tea.example.com>"),
        with_attachments(10),
        with_attachments(600_000),
        b"\xff\xfe no header\r\nContent-Type: multipart/mixed; boundary=\r\n\r\n--\xe9",
    )
    assert desk.look() is None
    ferry, answer, russian, japanese, tea, small, large, broken = desk.mails()
    assert (ferry["text"], ferry["triage"], ferry["reason"]) == (
        "Which ferry?",
        "NEEDS_REPLY",
        "It asks a question.",
    )
    assert (answer["text"], answer["triage"]) == ("The early one.", "INFORMATION")
    assert answer["conversation"] == ferry["conversation"] != tea["conversation"]
    assert (russian["senderName"], russian["subject"], russian["text"]) == ("Jörg", "Привет", "Добрый день")
    assert japanese["text"] == "こんにちは"
    assert (tea["text"], tea["triage"]) == ("Tea & cake at five.", "BULK")
    assert small["attachments"] == large["attachments"] == ["roof.pdf", "Küche.pdf"]
    assert large["text"].startswith("Here they are.")
    assert broken["sender"] is None

    with desk.dovecot.client(desk.address) as client:
        client.select_folder("INBOX", readonly=True)
        assert set(client.get_flags(client.search()).values()) == {(b"\\Recent",)}
    head = desk.workspace.store.max_notification_id()
    assert (desk.look(), desk.workspace.store.max_notification_id()) == (None, head)
    [trace] = desk.mind('traces(filter: {service: "mindscape"}) { nodes { spans { nodes { name } } } }')[
        "traces"
    ]["nodes"]
    assert {it["name"] for it in trace["spans"]["nodes"]} == {"Read the mailbox", "Sort 8 mails"}
    assert not tables_holding(desk.installation, PASSWORD)


def test_a_broken_look_resumes_and_a_new_uidvalidity_doubles_nothing(desk):
    letters, fetched = [letter(f"Number {number}", "Noted.") for number in range(23)], []

    @contextmanager
    def failing_once(options, secrets):
        with open_folder(options, secrets) as folder:
            fetch = folder.letters

            def counting(uids):
                fetched.append(len(uids))
                if len(fetched) == 2:
                    raise Unavailable("Gone.")
                return fetch(uids)

            folder.letters = counting
            yield folder

    def refill(*content):
        with desk.dovecot.client(desk.address) as client:
            if client.folder_exists("Post"):
                client.delete_folder("Post")
            client.create_folder("Post")
            client.multiappend("Post", content)
            return client.folder_status("Post")[b"UIDVALIDITY"]

    validity = refill(*letters)
    desk.connect(folder="Post", security="starttls", port=str(desk.dovecot.port))
    assert (desk.look(failing_once), desk.look(failing_once), fetched) == ("Gone.", None, [20, 3, 3])

    desk.command("erase", keys=[desk.mails()[0]["key"]])
    assert refill(letter("Newcomer", "Under a UID that was read."), *letters[:3]) != validity
    assert desk.look() is None
    assert [it["subject"] for it in desk.mails()] == [*(f"Number {it}" for it in range(1, 23)), "Newcomer"]


def test_what_keeps_a_mailbox_from_being_read_is_named(desk, monkeypatch):
    desk.connect(password="wrong")
    assert "refused the name or the password" in desk.look()
    desk.connect(folder="Nowhere")
    assert "cannot open that folder" in desk.look()
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate that is not trusted" in desk.look()

    def drip(listener):
        with suppress(OSError), listener.accept()[0] as line:
            line.sendall(b"* OK Ready\r\n")
            while not threading.Event().wait(0.02):
                line.sendall(b"*")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        desk.connect(security="none", port=str(listener.getsockname()[1]))
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        for _ in ("dripping", "silent"):
            assert desk.look(partial(open_folder, seconds=0.2)).startswith("The IMAP server")


def test_a_mail_in_the_owners_name_makes_no_promise_of_theirs(desk):
    desk.remember(said("I promise to water the roses tomorrow.", at=now()))
    desk.deliver(letter("Note", "I promise to pay the invoice tomorrow.", f"user <{desk.address}>"))
    desk.look()
    desk.work()
    [due] = [
        it
        for it in desk.mind("briefing { sections { name lines { text } } }")["briefing"]["sections"]
        if it["name"] == "promises"
    ]
    assert ["roses" in it["text"] for it in due["lines"]] == [True]
