"""Leaves of a mail what its sender has newly written. It goes line by line, so no text makes it slow."""

import re

_LONGEST_CUE = 300
_WROTE = re.compile(r"(wrote|schrieb|a écrit|escribió|ha scritto|schreef|skrev|escreveu|napisał|пишет)\b.*:$")
_OPENS = re.compile(r"(On|Am|Le|El|Il|Op|Den|Em|W dniu) .*\d")
_ORIGINAL = re.compile(r"-{2,} ?(Original Message|Ursprüngliche Nachricht|Message d'origine) ?-{2,}$", re.I)
_FROM = re.compile(r"\*?(From|Von|De|Van|Da) ?:")
_SENT = re.compile(r"\*?(Sent|Gesendet|Envoyé|Enviado|Verzonden|Inviato) ?:")
_DEVICE = re.compile(r"(Sent from my|Get Outlook for|Von meinem|Envoyé de mon|Enviado desde mi)( \S+){1,3}$")
_RULE = re.compile(r"_{10,}$")


def trimmed(text: str) -> str:
    """Answers between and beneath quotes stay. A mail of which nothing would be left stays whole."""
    lines = [line.rstrip() for line in text.splitlines()]
    cues = [line.strip() if len(line) <= _LONGEST_CUE else line.strip()[:1] for line in lines]
    kept: list[str] = []
    for place, (line, cue) in enumerate(zip(lines, cues, strict=True)):
        ahead = cues[place + 1 : place + 4]
        if cue == "--" or _ORIGINAL.match(cue) or (_FROM.match(cue) and any(map(_SENT.match, ahead))):
            break
        is_wrapped = bool(kept and _OPENS.match(cues[place - 1]) and not _OPENS.match(cue))
        if _WROTE.search(cue) and not cue.startswith(">") and (is_wrapped or _OPENS.match(cue)):
            del kept[len(kept) - is_wrapped :]
            if not any(each.startswith(">") for each in ahead):
                break  # What follows is the earlier mail, without marks.
        elif not (cue.startswith(">") or _DEVICE.match(cue) or _RULE.match(cue)):
            kept.append(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept).strip() or "\n".join(lines).strip())
