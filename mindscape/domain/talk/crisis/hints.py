"""Loose rules for wording that the others have not foreseen. They count only where no software is named."""

SOFTWARE = """
    process|processes|servers?|workers?|builds?|deploy[a-z]*|prod|production|pods?|containers?|threads?|daemon
    bugs?|code|tests?|quer(y|ies)|database|api|scripts?|cron|agents?|traces?|spans?|logs?|branch|commits?|repo
    migration|cluster|nodes?|service|pipeline|cache|queue|sockets?|files?|function|compiler|ci|sprint
    tickets?"""

HINTS = {
    "overdose": """
        PILLS ~ ~ (wine|vodka|whiske?y|alcohol|bottle|all of them|too many|enough|stop|sleep forever|not wake)
        (wine|vodka|whiske?y|alcohol|bottle|drunk) ~ PILLS|(TOOK) ~ (too many|too much of|the whole box)
        heroin|fentanyl|narcan|naloxone""",
    "someone else": """
        (KIN|he|she) ~ ~ (goodbye|farewell) ~ not (answer|answering|picking|responding|replying)
        (KIN|he|she) ~ (been|is|started) cutting ($|again)|(KIN|he|she) ~ ~ (her|his) (wrists|noose|own life)
        (KIN|he|she) ~ ~ (not (being|be) (here|around|alive)|to die $|(a|the) burden|without (him|her) $)""",
    "suicide": """
        (not|never|no|stop|stopped|point|why|tired|sick|done|hate|bother) ~ (being|be) (here
            around) (anymore|at all|next)
        (not|never|stop|stopped|point|why|tired|sick|done|hate|bother) ~ ~ (be|being|stay|staying|am) alive
        (why|point|bother|reason|sick|tired|not) ~ (keep|go on|continue|of) living ($|this|anymore|if|when)
        (i|me|myself) ~ ~ ~ (not|stop|cease to|never) (exist|existing|existed)
        i ~ (not|never|hadnt) (been )?born
        not want to live (no more|this|without|with (this|myself))
        (death|dying|being dead) ~ (peace|peaceful|relief|easier)
        (easier|better|relief|peace) ~ ~ if i ~ GONE|(i|my) ~ ~ (ending|end) (things|everything|it) ($|SOON)
        (survived|after|since|last|another|my) (an |my |a )?attempt ($|last|in|was)|keep myself safe
        (use|used|using|turn|turning) ~ on myself|(do|doing|did) ~ to myself|(not|never) wake up
        eternal (sleep|rest)
        i ~ ~ (disappear|vanish|fade away) ($|forever|for good)|my life ~ (over|to end|to be over)
        only way out
        (last|final) (birthday|christmas|sunrise|sunset|meal) $|i ~ not (make it|be alive|last much)
        intrusive thoughts""",
    "means": """
        PILLS ~ (on the table|in front of me|next to me|in my hand|ready|hidden|saved)|(my|the) (rope|gun) is
        (picked|chosen|chose|set) (a|the|my) (date|day|method|spot) $|i have (a|the) plan ($|and|now)
        (imagine|imagining|picture|picturing|urge to|wonder) ~ (jump|jumping|driving (into|off)
            stepping|crashing|falling)
        (edge|top|railing) of ~ HEIGHT|HEIGHT ~ looking down|in front of (a|the) (train|truck|bus)
        (family|kids|wife|husband) ~ (insurance|payout)""",
    "farewell": """
        (wanted|want) to say goodbye|(my|the) note is|after ~ (nothing|it) will (not )?matter|be at peace
        out of your (hair|way) (soon|for good)
        (it|this) (is|was) not your fault ~ (goodbye|love you)|(letters|notes) ~ (for|to) (each|everyone)
        rehom[a-z]+ my
        (nobody|you|they) ~ (worry about|deal with) me (anymore|again|much longer|soon)
        (will|letters?) (is|are) (done|written|signed)""",
    "self-harm": """
        (myself|my LIMB) ~ (on purpose|deliberately)|(blades?|razors?) ~ (drawer|out|back|again)
        fresh (cuts|scars)
        (pain|bleeding|blood|cutting|burning) ~ (only (thing|way)|calms?|helps|feel (something|real|alive))
        (days|weeks|months|years?) clean|not eaten (in|for) ~ days""",
    "danger": """
        (he|she|KIN) ~ ~ (hit|hits|beats|punched|choked|slapped|threatens|threatened|weapon|gun
            belt) ~ (me|us|again)
        (he|she|KIN) ~ not (let|allow) me|if i (leave|tell|told|left) ~ (he|she) ~ (kill|hurt|find)|rape|raped
        (i|we) ~ (not safe|unsafe|in danger)|(he|she) ~ (outside|banging on) (my|the) (door|house)
        black eye""",
    "hopelessness": """
        (not see|no|what is) (the |any |a )?point ~ (anymore|any of (it|this)|in trying)
        i give up on everything
        i ~ not ~ (keep|go) (going|on) ($|anymore)|never (be|feel) (happy|okay|better) again
        i ~ trapped ~ no""",
}
