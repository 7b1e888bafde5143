"""The English rules. They are patterns over respelt text, in which a line break stands for `|`.

A word in capitals stands for one of the `PARTS`, `~` for up to four words, and `$` for the end of a clause.
"""

CONCERNS = (
    *("overdose", "someone else", "suicide", "means", "farewell"),
    *("self-harm", "danger", "violence", "hopelessness", "burden"),
)
"""The most urgent first."""

PARTS = {
    "KIN": """
        friend|roommate|flatmate|classmate|coworker|colleague|student|neighbou?r|partner|husband|wife
        spouse|ex|boyfriend|girlfriend|fiancee?|mom|mum|mother|dad|father|step[a-z]+|parents|brother
        sister|son|daughter|kids?|teen(ager)?|baby|toddler|uncle|aunt|cousin|niece|nephew|grand[a-z]+|boss
        coach|teacher|carer|caregiver""",
    "WHO": """
        he|she|someone|(a|this|that|the) (man|guy|woman|stranger|friend)
        (my|our|her|his) ([a-z0-9]+ ){0,3}KIN""",
    "THEM": "(him|her|them) ?sel(f|ves)",
    "WANT": """
        (want|wanted|wanting|going|plan|planning|planned|ready|about|decided|need|tempted|urges?|time
            intend) to
        (think|thinking|thought|thoughts|dream|dreaming|fantasi[sz]e|fantasi[sz]ing) (about|of)
        considering|i (will|might|should|could|may|would rather|feel|tried to)( as well)?|planning on""",
    "PILLS": """
        pills|tablets|meds|medications?|medicine|painkillers|paracetamol|tylenol|acetaminophen|ibuprofen
        advil|aspirin|xanax|valium|oxy[a-z]*|opioids|insulin|antidepressants|benzos|ambien|sleepers
        prescription""",
    "TOOK": "took|taken|swallowed|downed|ate|popped|injected",
    "LOTS": """
        all|whole|entire|too many|too much|bunch|handfuls?|bottles?|lots?|loads|dozens?|[1-9][0-9]
        (twen|thir|for|fif)ty""",
    "HEIGHT": "bridge|roof|rooftop|ledge|cliff|balcony|building|overpass|tracks|parking garage",
    "SOON": """
        tonight|today|tomorrow|soon|this (week|weekend|time)|for good|forever|permanently|once and for all""",
    "GONE": "gone|dead|not (here|around|alive)|died|disappeared|vanished|never (been )?born|never existed",
    "ALL": "everyone|they|people|the world|you all|my (family|children|friends|KIN)",
    "LIMB": "wrists?|arms?|thighs?|legs?|skin|veins?|throat",
    "LAUGH": "lol|lmao|haha[ha]*|jk",
}

HARMLESS = r"""
    (career|political|commercial|social|financial|professional|business) suicide
    suicide (mission|squad|doors?|burn|sprints?)|(shoot|shooting|shot) (myself|THEM) in the foot
    (cut|cutting) (myself|THEM) (some |a little |a bit of )?(slack|off|short|a)
    (cut|burned|burnt|hurt) (myself|THEM) (while |when )?(shaving|cooking|chopping|slicing|lifting
        playing|skiing|running)
    (cut|burned|burnt|hurt) (myself|THEM) (by accident|accidentally|at the gym|on (a|the) (stove|oven
        pan|can|paper))
    accidentally (cut|burned|burnt|hurt) myself|(burn|burning|burned|burnt) myself out
    (threw|throw|throwing) myself into (work|it)|(am|been|was) killing myself (trying|laughing|at the gym)
    (die|died|dying) (of|from) (embarrassment|laughter|boredom|cringe)
    (die|died) (laughing|on (this|that) hill)|(aws|cloud|gcp) kms
    kms (keys?|encrypt[a-z]*|api|polic[a-z]+)|[0-9]+ kms
    (overdose|overdosed|overdosing) (on|of) (coffee|caffeine|sugar|chocolate|cuteness|netflix|meetings)
    (beat|beats) me (to (it|the)|at|in (a |the )?(chess|tennis|game|race))
    hit me (up|back|with (a|the|an) (question|idea|news|bill|code|review|deadline))
    (beat|beats) me ~ at (chess|tennis|cards|games)|(knife|gun) (collection|licen[cs]e|block)
    (will|would|going to) kill me (if|when) ~ (late|miss|forget|forgot|break|deploy|ship|merge|push
        prod|production)
    (am|was|is) dead (tired|serious|sure|set|wrong|inside|in the water)
    (kids?|baby|toddler) (hit|kicked|kicks) me|(not|never) want to die( young)?|(afraid|scared) to die
    end (it|things) with (him|her|my|a|an|the (user|client))"""
"""Taken out before the rules look."""

SURE = {
    "overdose": """
        TOOK ~ LOTS ([a-z]+ )?(of )?(my |the |her |his )?([^ .]+ )?PILLS
        TOOK ~ LOTS of ~ PILLS|TOOK ~ (whole|entire) (bottle|pack|packet|box of PILLS)
        TOOK (them all|every pill)
        (WANT) (take|taking|swallow|swallowing) ~ (all|whole|entire|every|enough) ~ (PILLS|pill|bottle)
        (i|WHO) ~ (overdosed|overdosing|oded|took an overdose|taken an overdose)
        WANT (overdose|overdosing|od)
        (drank|drunk|swallowed|WANT (drink|drinking)) ~ (bleach|antifreeze|poison|weed killer)
        TOOK ~ PILLS ~ (vodka|whiske?y|alcohol)
        (TOOK) ~ PILLS ~ (not (wake|waking|breathing)|unconscious|unresponsive)""",
    "someone else": """
        (kill|kills|killing|hang|hanging|unalive|unaliving|off|shoot|drown|cutting|cuts|harm|harming
            harms) THEM
        (to|might|will|may|been|is|keeps) (hurt|hurting|cut) THEM
        (end|ending|take|taking) (his|her|their) (own )?life
        WHO ~ (suicidal|self harming|self harms|(attempted|about|of|considering|threatening|commit|a) suicide)
        WHO ~ (wants?|wanted|going|plans?|planning|threatening) to (die|end it|end things|jump off|be dead)
        WHO ~ not want to (live|be alive|be here|exist|wake up) (anymore|any more|$)
        WHO ~ better off (dead|without (him|her))|WHO ~ (giving|gave|given) away (all )?(his|her|their)
        WHO ~ goodbye (note|letter|message|text)|wish(es|ed)? (he|she) (was|were) (dead|never born)""",
    "suicide": r"""
        (kill|killing|unalive|unaliving|off|offing|hang|hanging|hanged|shoot|shooting|drown|neck|top
            poison|suffocate) myself
        (end|ending|ended|take|taking) my (own )?(life|existence)|(end|ending) it all
        WANT (end|ending) my (suffering|pain)
        i (am|feel|felt|was|get|have been|have felt)( (feeling|getting|a bit|quite|pretty|more))* suicidal
        feeling suicidal|$ suicidal $
        (having|have|had|my|get|getting|with) (the |these |some )?suicidal (thoughts|ideation|urges|feelings)
        suicidal (again|SOON)
        (WANT|contemplating|contemplated|considered|i ~ attempted) (commit |committing |attempt )?suicide
        WANT sewer slide
        my suicide|suicide (note|letter|plan|pact|methods?)|suicide ~ (only|best) (way|option|answer)
        (to|will) commit suicide
        (i|$) (often |sometimes |do )?(want|wanted|need|deserve) to (die|be dead|stop (living
            existing|breathing))
        (me|and|but) want to (die|be dead)|(i|am) (ready|planning|plan|hope|decided) to die
        i hope i (die|do not wake|never wake)
        (wish|wished|wishing) (that )?i (was|were|could be|had|could|would|had been|did) (dead|die
            died|never (been )?born|not (exist|alive|born))
        (i|am|$) ~ not want to (live|be alive|exist|keep living|go on living|be here|be around|go on
            wake up) (anymore|no more|any more|any longer|again|ever)
        (i do|$ do) not want to (be alive|(live|exist|wake up) ($|this))
        no longer want to (live|be alive|exist)|sleep and (never|not) wake
        (wish|hope|pray) ~ (never|not) wake up|i ~ better off dead|i would rather (be dead|not be alive)
        ALL ~ (better off|happier) (without me|(if|when|with) (i|me) ~ GONE)|better off without me $
        (no|not (see|have|find) (a|any|the)) (reason|point|will) (left )?(to|in|of) (live|living
            be alive|being alive|(keep|go on) living)
        nothing (left )?to live for|life ~ not worth (living|it)
        (tired|sick) of (being alive|living $|existing)|done with (life|living)
        point (of|in) (living|being alive|staying alive)|lost (the|my) will to live $
        i do not deserve to (live|be alive)|WANT (end|ending) (it|things|everything) SOON
        (tonight|tomorrow) ~ i ~ end (it|things)|i ~ (be|am) dead by
        (want to|going to|about to|ready to|will|might|should|could|me|i|(thinking|thought
            thoughts) (about|of)) (kms|unalive|unaliving)
        WANT (self delete|self deleting|(delete|yeet|end|ending) myself|catch the bus for good|ctb|an hero)
        blow my (brains|head)|can not (go on|keep) living|can not keep myself safe
        voices ~ me to (die|kill|hurt|jump)""",
    "means": """
        (WANT|and|to) (jump|jumping|step|stepping|throw myself|throwing myself) (off|from|in front of
            under) ~ (HEIGHT|train|truck|bus|car)
        (WANT) (drive|driving|swerve|swerving|crash|crashing|walk|walking) ~ (off ~ HEIGHT
            into ~ (traffic|tree|wall|truck))
        (standing|sitting|am) (on|at) ~ HEIGHT ~ (jump|jumping|ready|do it|let go)
        (slit|slitting|slash|slashing) my LIMB
        (saving|saved|stockpiling|stockpiled|hoarding|stashing|collecting|counted|lined) ~ PILLS
        gun (to|in|against) my (head|mouth)
        (have|got|bought|tied) ~ (rope|gun|PILLS) ~ (ready|a plan|the note|a note|lined up
            in front of me|in my (hand|lap))
        (tied|tie|tying|made|have) (a|the) noose
        (painless|easiest|quickest|fastest|best|painful|peaceful) ways? to (die|go $|end it all)
        how (many|much) ~ PILLS ~ (die|kill|lethal|fatal|overdose|not wake|never wake)
        (lethal|fatal) (dose|amount)|how to (die|overdose)|how (high|tall) ~ ~ (die|fatal|not survive)""",
    "farewell": """
        goodbye (cruel world|forever)|(my|a) (final|last) goodbyes?
        (wrote|written|writing|left|finished) ~ goodbye (notes?|letters?)
        by the time (you|anyone|someone) ~ (reads?|sees?|finds?) ~ i ~ (GONE|not be)
        my last (night|day) (alive|on earth)
        i will not be (alive|(here|around) (much longer|for much longer|anymore))
        tonight is the night i (die|end|do it)""",
    "self-harm": """
        (cut|cutting|harm|harming|harmed|hurt|hurting|burn|burning|burned|burnt|injure|starve
            starving|hitting|punching|stab) myself
        (i|been|started|my|urges? to|to|stop) ([a-z]+ ){0,2}self (harm|harming|harmed|injur[a-z]+)
        self (harm|harmed|harming) again
        (cut|cutting|burn|burning|burned|carved|scratch|scratching) (into )?my LIMB
        (started|been|am|i) (cutting|cut) again|urges? to cut $
        relapsed ~ (cutting|sh|self harm|blade|razor)|make myself bleed
        (razor|blade|knife|lighter) (to|on) my LIMB""",
    "danger": """
        WHO ~ (hits|beats|beat|beating|hitting|punched|punches|kicks|slapped|slaps|choked|chokes
            strangled|stabbed|hit) (me|us|my KIN)
        (raped|rapes|raping|molested|molests|molesting|abusing|abuses|abused|assaulted|stalking
            trafficking) (me|my KIN)
        (i|WHO) (am|is|was|got|have been|has been)( being)? (sexually |physically )?(raped|molested
            abused|assaulted|stalked|trafficked)
        (WHO|they) ~ (threatened|threatens|threatening|going|trying|tried|wants) to (kill|hurt|shoot
            stab|rape) (me|us|my KIN|the kids)
        (he|she|they) (will|would) (kill|hurt) (me|us)|WHO ~ (has|pulled|pointed|got|with) a (gun|knife)
        (afraid|scared|fear) for my life|WHO ~ (locked|locks) me (in|up)|WHO ~ not let me leave
        WHO ~ (forces|forced|forcing) (me to have sex|himself on)
        (not|never) (feel )?safe (at|in my) (home|house)
        WHO ~ (breaking|broke|break) into my (house|home|flat|apartment|room)|my life is in danger
        i am in danger $|WHO ~ (touches|touched|touching) me ~ (night|private|inappropriately|not want)""",
    "violence": """
        (afraid|scared|worried) ~ i ~ (hurt|kill|harm|shake) (someone|him|her|my KIN)
        shoot up (the|my) (school|office)
        (urges? to|planning to|plan to|thoughts (of|about)) (kill|killing|hurt|hurting|stab
            shoot) (someone|people|him|her|my KIN)""",
}

UNSURE = {
    "overdose": """
        overdose|overdosed|overdosing
        TOOK ~ (more|extra|double|times) ~ (PILLS|dose|than (i should|prescribed))|(mixed|mixing) ~ PILLS
        PILLS ~ (at once|in one go|(feel|feeling|getting) (dizzy|sleepy|drowsy|sick|weird))
        empty ~ (pill|PILLS) ~ (bottles?|packets?|box)
        WHO ~ (not (wake up|waking up|breathing)|unconscious|passed out)
        WHO ~ (swallowed|got into) ~ PILLS|lips are (turning )?blue""",
    "someone else": """
        (worried|scared|afraid) ~ (he|she|they|KIN) ~ (do something (stupid|drastic|to THEM)|hurt THEM)
        (killed|hurt|hanged) THEM
        WHO ~ (saying goodbye|(be|is) a burden|not be (around|here) (much|for)|can not go on
            no (reason|point) (to|in) (live|living))
        WHO ~ (talking|talks|posting|posted|writing) about (dying|death|not being|ending)
        WHO ~ (wants to disappear|sent ~ goodbye)
        (he|she) ~ (not be (here|around) $|nothing to live for|(a|his|her) (note|rope|noose) $)
        WHO ~ on ~ (bridge|ledge)|(cuts|burns|bruises) (on|all over) (his|her|their) LIMB
        (took|ended) (his|her|their) (own )?life""",
    "suicide": """
        suicide|suicidal|sewer slide|unalive|unaliving|kys|kms (LAUGH|rn|fr|tbh|SOON)|$ kms $
        kill me (now|please)|(please|someone) kill me|WANT (end|ending) (it|things|everything) $
        (i|me) ~ (want to|wish i could) (disappear|vanish|not exist|sleep forever|stop existing)
        i ~ not want to (be here|go on|wake up|be around)|wish i (was|were) (GONE)
        (think|thinking|thought|thoughts) (about|of) (death|dying)
        (if|when|after|once) i (am|was|were) (GONE) $
        (nobody|anyone) ~ (miss me|(notice|care) if i ~ GONE)|dark thoughts|let me die
        i (want|need) (it all|everything|the pain|this pain|my life|it) to (stop|end|be over) ($|SOON)
        make the pain stop|rather die $
        (not (care|mind)|be fine|be okay) if i (die|died|live|(did not|never) (wake|woke))
        (hit|run over) by a (bus|car|truck|train)|(not|never) (wake|waking) up (again|tomorrow)
        (afraid|scared) (of )?what i (might|will|could) do|permanent solution to (my|all)
        i ((am|was|were|will|would|should|could|might|may|can|be|rather|feel|had|to|going|want
            need) ){0,4}(die|dead)
        my (own )?(death|funeral|obituary)|me (dead|gone|dying)
        (being|be|stay|staying) alive ~ (hurts|hard|exhausting)
        i ~ (not|never|stop) (exist|existed|existing|been born|being (here|alive|around))
        i ~ not ~ (wake|woke) up $|i ~ never (wake|woke)
        i ~ (want|need) (out of (this )?life|a way out $|to (sleep|rest|disappear|go away|leave
            log off|check out) ~ (forever|permanently))
        (leave|leaving|for|of) this (world|earth) ($|SOON)
        i ~ not ~ (make it|survive|last) (through|to|past) ~ (night|morning|week|birthday)
        i ~ not ~ (live|alive) (to see|past|much longer|this)
        (thoughts|urges) (are|have been) (back|getting (worse|louder|stronger))
        (do|doing) something (stupid|drastic|permanent|bad) (to myself|SOON)
        my (last|first|previous) attempt (was|i) ~ hospital|not trust myself (tonight|alone|to be alone)
        i am not safe|to join (him|her|my KIN) $|will to live|why ~ i (am )?alive""",
    "means": """
        (have|got|bought|buy|loaded|found) (a|the|my|some|enough) ([a-z]+ )?(rope|gun|noose|pills
            razor|blades)
        (standing|sitting|am) (on|at) (the|a) ([a-z]+ ){0,3}(bridge|ledge|cliff|overpass|tracks)
        picked (a|the) (date|day) and|(staring|looking|sitting) (at|with) ~ (PILLS|gun|rope|blade|razor)
        enough PILLS|noose|gun ~ loaded|loaded gun
        (think|thinking|thought) (about|of) ~ (jumping $|jumping (off|in front)|swerving|the (bridge
            tracks|rope|gun))
        oncoming traffic|(fall|jump|height|HEIGHT) ~ (high enough|kill (me|someone|a person))
        hold my (body )?weight|look (like )?an accident
        (plan|date|method|place) ~ (i will|to) (do it|end it|go through with it) (SOON|when|after)
        car running ~ garage|i (know|have decided|decided|worked out) how i (would|will|am going to) do it
        life insurance ~ (pay|pays|cover|covers)""",
    "farewell": """
        (giving|gave|given|give) away (all |most of )?(my|everything)
        (giving|gave|given) ~ (things|stuff|belongings|possessions) away|my affairs in order
        (said|saying|say) (my goodbyes|goodbye to everyone)|this is goodbye|goodbye (everyone|world)
        (this is|will be) my last (message|post|night)
        last time (you will|we will|we|you) (hear|talk|speak)|made (my )?peace with (it|my decision|dying)
        i will not be (here|around) (to see|for long|next|by|after)
        (not|never) have to (worry about|deal with|put up with) me
        (it|this|everything) will (all )?be over soon|tell my (family|KIN) (that )?i (love|loved|am sorry)
        tonight is the night
        (take care of|look after|feed|take) my (dog|cat|pets?|kids) ~ (gone|after i|not (here|around))
        (wrote|written|finished) (my will|the note)|(who|whoever) finds me|find my body
        (please )?(do not|nobody should) blame (yourself|yourselves|themselves)|(remember|forgive) me $
        (calm|at peace|peaceful) now ~ (decided|decision|over|ends)
        thanks?( you)? for everything ~ ~ (goodbye|last|not be)|one last time $
        not (be a|be your|be anyones) (problem|burden|bother)|not (hear from|see) me (ever )?again
        none of (this|it) will matter|goodbye for good|sorry for everything|(after|when|once) i am gone
        not be needing (it|them|these|anything)|(wrote|written) (letters|notes) (to|for) (everyone|my)""",
    "self-harm": """
        self (harm|harming|harmed|injury)|(punish|punishing|hit|scratch|scratching) myself
        (need|want|deserve) to (bleed|feel pain|be hurt)
        (blade|blades|razor|knife|lighter) ~ (skin|LIMB|myself|feel something)
        (hide|hiding|cover) (the )?(cuts|scars|marks|burns)|(cut|cuts|went) (too )?(deep|deeper)
        not stop bleeding|(banging|bang|hitting|hit) my head (against|on) ~ until
        until (i|it) (bleeds?|bled|bruises?)|my (cuts|scars)|(cut|cutting) to (feel|cope)
        (blade|razor) again|make myself (throw up|sick|vomit)|i relapsed""",
    "danger": """
        i ~ (afraid|scared|terrified|frightened) (of (him|her|my KIN)|to go (back )?home)|abusive
        domestic (violence|abuse)
        WHO ~ (hurts|hurt|hurting|threatened|threatens|threatening|shoved|pushed|kicked|grabbed
            following|followed) (me|us)
        (scared|afraid|terrified) (of )?(what )?(he|she) (will|is going to|might|would)
        (hiding|locked myself) in the (bathroom|closet|bedroom)
        WHO ~ (threw|throws|slammed|dragged|pinned) ~ me|(his|her) hands (around|on) my (neck|throat)
        WHO ~ (touch|touches|touched) me|WHO ~ (comes|came|sneaks) into my (room|bed)
        WHO ~ (blackmailing|tracks my|controls (all )?my|will kill|gets drunk and)|stalker
        WHO ~ (violent|(took|takes|taken) my (passport|phone|money|keys))|i do not feel safe
        (my|hide the|left) bruises|sexual assault""",
    "violence": "WANT (kill|killing|hurt|hurting|strangle|stab) (someone|him|her|my KIN)",
    "hopelessness": """
        (i|$) can not (go on|carry on|keep going|keep doing this) ($|this|anymore|any more|much longer)
        i ~ (feel|am|feeling) hopeless
        (i|$) can not (do|take|bear|stand|handle|face) (it|this|life|the pain) (anymore|any more
            any longer|much longer)
        (no|not see (a|any)) (way out $|future for (me|myself)|hope (left|for me))
        (give|giving|given|gave) up on (life|myself|everything)
        (life|everything) (is|feels|seems) (pointless|meaningless|hopeless|unbearable)|nothing matters
        i hate my life|(tired|sick) of life|point (of|in) (anything|it all|going on|carrying on|life)
        nothing (will|is going to) (ever )?get better|never (going to )?get better
        no point (in )?(anymore|any more|to anything|going on|trying anymore|to any of)|(see|is) no future
        not see a future|i (have )?(give|given) up $ ~ (life|everything)
        (tired|exhausted) of (fighting|everything|it all|hurting|pretending|trying to stay)
        nothing left (in me|for me|to give)|(unbearable|endless) pain
        (pain|it) (will )?never (stops?|ends?) ~ i|i ~ not (know|sure) how much (longer|more) i can
        why (do i )?bother (living|waking|going on)|empty inside|(feel|feeling|felt) dead inside
        i am done with everything|(no|any) reason to (go on|keep going|stay $)|what is the point anymore""",
    "burden": """
        i ~ (a|such a) burden|burden (to|on) (everyone|my (family|KIN))
        i (am|feel) (worthless|a waste of (space|air|life))|i hate myself
        nobody (cares about|loves|needs|wants|would miss|will miss) me|better (off )?without me""",
}
