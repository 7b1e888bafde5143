"""Small classes of English words that several rules share."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words(
    "a an the my our your his her their its this that these those some any another each every several many"
    " few both all no one two three four five six"
)
PREPOSITIONS = words(
    "about above across after against along among around as at before behind below between by down during"
    " for from in inside into like near of off on onto out outside over past per since than through"
    " throughout to toward towards under until up upon via with within without"
)
PRONOUNS = words(
    "i me we us you he him she it they them myself ourselves yourself himself herself itself themselves mine"
    " ours yours something anything nothing everything someone anyone everyone somebody nobody everybody what"
    " who whom whose which how why where when whatever there here others ones ya em"
)
CONJUNCTIONS = words(
    "and but or nor so because cause although though while whereas if unless whether then plus yet"
)
AUXILIARIES = words(
    "am is are was were be been being have has had do does did will would can could shall should may might"
    " must cannot 's 'd not"
)
ADVERBS = words(
    "just also really actually finally recently currently now still already even definitely totally"
    " absolutely always usually often sometimes never ever only very too quite pretty super truly certainly"
    " officially lately again ago back away together soon later once twice much more most less least well"
    " instead anymore first maybe perhaps probably kinda regularly normally typically generally mostly simply"
    " honestly today daily weekly monthly nightly earlier sometime someday anyway however enough rather"
    " almost else"
)
GREETINGS = words("hi hey hello thanks thank bye goodbye congrats congratulations dear cheers sorry welcome")
INTERJECTIONS = words(
    "oh ah aw aww wow whoa woah yes yeah yep yup nope ok okay sure please lol haha hmm omg btw fyi ugh yay"
    " oops woohoo gonna wanna gotta gotcha let lets im ive dont wtf lmao idk imo tbh asap etc"
)
FUNCTION_WORDS = frozenset().union(
    DETERMINERS, PREPOSITIONS, PRONOUNS, CONJUNCTIONS, AUXILIARIES, ADVERBS, GREETINGS, INTERJECTIONS
)

KIN = {
    **{
        word: f"has_{word}"
        for word in words(
            "sister brother mother father son daughter aunt uncle cousin niece nephew grandmother"
            " grandfather friend colleague partner girlfriend boyfriend neighbour doctor dentist teacher"
            " coach mentor landlord"
        )
    },
    **dict.fromkeys(("wife", "husband", "spouse"), "married_to"),
    **dict.fromkeys(("boss", "manager", "supervisor"), "reports_to"),
    **dict.fromkeys(("mom", "mum"), "has_mother"),
    **dict.fromkeys(("dog", "cat", "puppy", "pup", "kitten", "pet"), "has_pet"),
    "dad": "has_father",
    "grandma": "has_grandmother",
    "grandpa": "has_grandfather",
    "neighbor": "has_neighbour",
    "coworker": "has_colleague",
    "buddy": "has_friend",
}
"""What someone can be to the speaker, and the relation for it."""

IRREGULAR_PASTS = words(
    "went got took made had saw met bought sold won lost left quit ran gave found wrote read built broke"
    " began flew drove rode swam spent sent paid taught threw held came did ate sang drew caught fell hurt"
    " spoke told brought chose put set"
)
