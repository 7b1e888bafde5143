"""Names of people and places, and common words, from the data of Faker (MIT), which Litestar needs anyway."""

from functools import cache
from importlib import import_module
from typing import Any

from mindscape.domain.memory.extraction.lexicon import Lexicon

_PEOPLE = "en_US en_GB en_IE en_IN en_NG en_NZ de_DE es_ES fr_FR it_IT nl_NL pl_PL pt_BR pt_PT sv_SE".split()
_REGIONS = {"en": "countries", "en_US": "states", "en_AU": "states", "en_CA": "provinces", "en_IN": "states"}
_CONTINENTS = ("Africa", "America", "Antarctica", "Asia", "Europe", "Oceania")
_SHORT_FOR_COUNTRIES = (
    "England",
    "Scotland",
    "Wales",
    "Britain",
    "Holland",
    "Korea",
    "Russia",
    "United States",
)


@cache
def load_lexicon() -> Lexicon:
    people = [_data(f"person.{locale}") for locale in _PEOPLE]
    english = _data("lorem.en_US")
    places = [*_CONTINENTS, *_SHORT_FOR_COUNTRIES, *(town for _, _, town, *_ in _data("geo").land_coords)]
    for locale, kind in _REGIONS.items():
        places += getattr(_data(f"address.{locale}"), kind)
    for country in _data("date_time").countries:
        zones = [zone.rpartition("/")[2].replace("_", " ") for zone in country.timezones]
        places += [country.name, country.capital, *zones]
    return Lexicon(
        given_names=_lowered(("Will", "May"), *(each.first_names for each in people)),
        surnames=_lowered(*(each.last_names for each in people)),
        places=_lowered(places),
        common_words=_lowered(english.word_list, *english.parts_of_speech.values()),
    )


def _data(provider: str) -> Any:
    return import_module(f"faker.providers.{provider}").Provider


def _lowered(*lists: Any) -> frozenset[str]:
    return frozenset(word.lower() for words in lists for word in words)
