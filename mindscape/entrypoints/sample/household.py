"""What a made-up household said over the sample's first days, and months before. The lane reads it."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from mindscape.domain.memory.messages import Message

OWNER = "Maren"

_TALKS: tuple[tuple[int, float, str, str], ...] = (
    (-140, 18.5, "back from Skye", """
        Maren: We went to Skye last week, and I climbed with Fenella.
        Fenella: I live in Oban. The blue door by the harbour is mine.
        Maren: The bakery in Portree had the best oatcakes.
    """),
    (0, 7.5, "breakfast", """
        Maren: I live in Eastbourne, and I work at Halden Maps.
        assistant: Noted. Is there anything that I should keep track of?
        Maren: I swim every Monday morning, and I go to choir on Thursdays.
        Maren: My brother Tobiah plays the cello. His recital is in two weeks.
    """),
    (0, 12.8, "lunch with Wrenna", """
        Wrenna: I live in Porto, but I miss the rain.
        Maren: How is the novel going?
        Wrenna: I finished the second chapter yesterday. I am so relieved.
        Maren: I promise to read your draft by Sunday.
        Wrenna: Odile works at the library, and she wants a copy too.
    """),
    (0, 19.2, "over the fence", """
        Odile: Could I have my ladder back? The gutters are full.
        Maren: Of course. Sorry that I kept it so long.
        Odile: I planted a fig tree last week. I water it every evening.
        Maren: My knee hurts again, and my doctor has prescribed ibuprofen.
    """),
    (0, 21.0, "a late chat with Wrenna", """
        Maren: Hi Wren! Are the trains between Porto and Lisbon any good?
        Wrenna: Slow, but lovely. From Lisbon you can go on to Faro.
        Maren: Thanks, Wren. Porto and Faro are on my list now.
    """),
    (1, 9.3, "planning", """
        Maren: We decided to use Postgres for the tile index.
        Casimir: Good. I'll write the migration by Friday.
        Maren: Continuous Integration (CI) has been red since the upgrade, and I am frustrated.
        Casimir: CI fails in tile_cache.py. Ysolde wrote that part.
        Ysolde: I work at Halden Maps on Mondays and Tuesdays. I'll look at tile_cache.py tomorrow.
    """),
    (1, 17.6, "on the way home", """
        Maren: Mr Achterberg from the plumbers called. Flat 14 has a leak.
        Maren: Flat 15 is empty, so nobody noticed.
        Maren: The PIN for the bike shed is 4471.
        assistant: I will keep that to myself. Maybe the spare key is with Ilse?
    """),
    (2, 8.2, "a call with Tobiah", """
        Tobiah: I practise every morning before school, and I am nervous about the recital.
        Maren: You will be fine. I promise to sit in the front row.
        Tobiah: We went to Brighton yesterday, and I bought new strings.
        Maren: I decided to take the train, because parking is hopeless.
    """),
    (2, 14.4, "review", """
        Casimir: The Postgres migration is merged, and CI is green.
        Maren: I am delighted. We decided to release on Monday.
        Ysolde: Casimir lives in Lewes, so he can open the office.
    """),
    (2, 20.5, "a call with Wrenna", """
        Wrenna: Big news: I moved to Ghent yesterday.
        Maren: Ghent! I am so happy for you.
        Wrenna: Odile helped with the boxes. Will you visit in spring?
        Maren: I'll book a train to Ghent next month.
    """),
)  # fmt: skip


def talks(
    first_day: datetime, more: Iterable[tuple[int, float, str, str]] = ()
) -> Iterator[tuple[str, list[Message]]]:
    """Their keys do not depend on the day, so a sample that is started again gains nothing twice."""
    for day, hour, conversation, lines in sorted((*_TALKS, *more)):
        start = first_day + timedelta(days=day, hours=hour)
        turns = (line.strip().split(": ", 1) for line in lines.strip().splitlines())
        yield (
            conversation,
            [
                Message(
                    text=text, speaker=speaker, key=f"{conversation} {n}", at=start + timedelta(minutes=n)
                )
                for n, (speaker, text) in enumerate(turns)
            ],
        )
