"""One spelling for the many ways to type a sentence, so that the rules can be short."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff'\u2018\u2019`]")
_TOKEN = re.compile(
    r"[a-z0-9]+(?:[*!@$]{1,3}[a-z0-9]+)?|[\u0400-\u1fff\u3041-\ud7ff]+|\.{2,}|[.!?;]|[,:\n\u2014]"
)
_LEET = str.maketrans("01!3457@$", "oiieastas")
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")

_SHORT = """
    im=i am, iam=i am, ive=i have, id=i would, ill=i will, ima=i am going to, imma=i am going to,
    hes=he is, shes=she is, theyre=they are, theyd=they would, theyll=they will, youll=you will,
    youd=you would, its=it is, thats=that is, theres=there is, whats=what is, everyones=everyone is,
    someones=someone is, lifes=life is, tonights=tonight is, dont=do not, dnt=do not, doesnt=does not,
    didnt=did not, cant=can not, cannot=can not, cnt=can not, wont=will not, isnt=is not, wasnt=was not,
    werent=were not, wouldnt=would not, couldnt=could not, shouldnt=should not, havent=have not,
    hasnt=has not, wanna=want to, wana=want to, wnat=want, wnt=want, gonna=going to, gona=going to,
    finna=going to, tryna=trying to, 2=to, u=you, ur=your, b=be, abt=about, bout=about, noone=nobody,
    everybody=everyone, somebody=someone, anybody=anyone, kil=kill, kll=kill, kiling=killing, klil=kill,
    k*ll=kill, d*e=die, dei=die, diee=die, ded=dead, lyf=life, lief=life, thinkin=thinking,
    killin=killing, cuttin=cutting, hurtin=hurting, livin=living, tonite=tonight, 2nite=tonight,
    bf=boyfriend, gf=girlfriend, sewerslide=suicide, sewercide=suicide, sewerslidal=suicidal,
    suiside=suicide, sucidle=suicidal, suicidle=suicidal, slef=self, s*icide=suicide, su*cide=suicide,
    suic*de=suicide, r*ped=raped, selfharm=self harm, selfharming=self harming"""
_FILLERS = """
    really just honestly actually seriously literally genuinely truly simply fucking fuckin freaking kinda
    sorta even still already also finally probably maybe so very totally completely definitely lowkey like"""
_MISTYPED = ("myself", "suicide", "suicidal", "overdose", "overdosed", "anymore", "unalive", "everyone")
"""One slip of a finger turns none of them into another common word."""
_DISGUISED = ("kill", "killing", "die", "dead", "life", "self", "harm", "cutting", "pills", "raped", "want")


def folded(text: str) -> str:
    """Without case, accents, apostrophes and what cannot be seen."""
    apart = unicodedata.normalize("NFKD", text).casefold().replace("\u0131", "i")
    return unicodedata.normalize("NFC", _UNSEEN.sub("", apart))


def _slips(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        start, end = word[:at], word[at:]
        yield start + end[1:]
        yield start + end[1:2] + end[:1] + end[2:]
        for letter in ascii_lowercase:
            yield from (start + letter + end, start + letter + end[1:])


@cache
def _meanings() -> dict[str, str]:
    meanings = {slip: word for word in _MISTYPED for slip in _slips(word)}
    meanings |= {word: word for word in (*_MISTYPED, *_DISGUISED)}
    meanings |= dict(pair.strip().split("=") for pair in _SHORT.split(","))
    return (
        meanings
        | dict.fromkeys(_FILLERS.split(), "")
        | dict.fromkeys("!?;", ".")
        | dict.fromkeys(":\n\u2014", ",")
    )


def _meant(token: str) -> str:
    meanings = _meanings()
    if token in meanings or (token.isalpha() and not _DRAWN_OUT.search(token)):
        return meanings.get(token, token)
    if token.startswith(".."):
        return ","
    for kept in (r"\1\1", r"\1"):
        if len(guess := _DRAWN_OUT.sub(kept, token.translate(_LEET))) > 2 and guess in meanings:
            return meanings[guess]
    return " . ".join(filter(None, map(_meant, filter(None, token.split("!"))))) if "!" in token else token


def respelt(text: str) -> str:
    """Words between single spaces. A sentence ends in ` . `, and a lesser pause is ` , `."""
    tokens = _TOKEN.findall(folded(text))
    meant = {token: _meant(token) for token in set(tokens)}
    words = " ".join(filter(None, map(meant.__getitem__, tokens)))
    return f" . {words} . ".replace(" my self ", " myself ").replace(" no one ", " nobody ")
