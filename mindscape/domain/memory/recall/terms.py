"""The terms by which a text is found: stems, parts of identifiers, and pairs of CJK characters."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

import Stemmer

_STOP_WORDS = """
    a about above after again against all also am an and any are as at be because been before being below
    between both but by can cannot could did do does doing done down during each few for from further had has
    have having he her here hers herself him himself his how i if in into is it its itself just me might more
    most must my myself no nor not of off on once only or other ought our ours ourselves out over own same
    shall she should so some such than that the their theirs them themselves then there these they this those
    through to too under until up very was we were what when where which while who whom whose why will with
    would you your yours yourself yourselves
"""
_IRREGULAR = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    child:children choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven
    eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet
    forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes
    grow:grew,grown hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led leave:left
    lend:lent lose:lost make:made man:men mean:meant meet:met mouse:mice pay:paid ride:rode,ridden run:ran
    say:said see:saw,seen sell:sold send:sent shoot:shot sing:sang,sung sit:sat sleep:slept speak:spoke,spoken
    spend:spent stand:stood steal:stole,stolen swim:swam take:took,taken teach:taught tell:told think:thought
    throw:threw,thrown tooth:teeth understand:understood wake:woke,woken wear:wore,worn win:won woman:women
    write:wrote,written
"""
_STOP = frozenset(_STOP_WORDS.split())
_ACRONYMS = frozenset({"IT", "WHO"})
_BASES = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}

# Scripts that put no spaces between words, and Korean, which joins its particles to them.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
)
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|{_LETTER}+(?:(?:_+|::|[-./@']){_LETTER}+)*")
_JOINT = re.compile(r"[-_./@:']+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|(?<=\d)(?=\D)")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$", re.IGNORECASE)
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")

_LONGEST_SPLIT = 32
"""A longer run of letters and digits is a hash or encoded data, whose parts mean nothing."""


def term_id(key: bytes, scope: str, term: str) -> int:
    """Keyed, so that no table holds a word; and by scope, so that no two scopes share a term."""
    digest = blake2b(f"{scope}\0{term}".encode(errors="replace"), digest_size=8, key=key, person=b"term")
    return int.from_bytes(digest.digest(), signed=True)


def terms_of(text: str) -> list[str]:
    """In order, with repeats."""
    if not text.isascii():
        plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("\u2019", "'")))
        text = unicodedata.normalize("NFC", plain)
    terms: list[str] = []
    for token in _TOKEN.finditer(text):
        if run := token[1]:
            terms += [*run, *map("".join, pairwise(run))]
        else:
            terms += _of_word(token[0][:256])
    return terms


@lru_cache(maxsize=50_000)
def _of_word(word: str) -> tuple[str, ...]:
    word = _CLITIC.sub("", word)
    if word.casefold().endswith("n't"):
        return ()
    pieces = _JOINT.split(word)
    forms = [word.casefold(), "".join(pieces).casefold(), *map(str.casefold, _parts(pieces))]
    # A stemmer may not be shared between threads, and costs nothing to make.
    stem = Stemmer.Stemmer("english", 0).stemWord
    kept = (form for form in forms if form not in _STOP or word in _ACRONYMS)
    return tuple(dict.fromkeys(stem(_BASES.get(form, form)) for form in kept))


def _parts(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        yield piece
        if len(piece) <= _LONGEST_SPLIT and not (len(piece) > 6 and re.fullmatch(r"[0-9a-f]+", piece)):
            yield from (part for part in _HUMP.split(piece) if len(part) > 1)
