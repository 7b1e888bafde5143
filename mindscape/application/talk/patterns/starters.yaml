# The starter library. docs/reference/tracks.md describes the form; `mindscape patterns add` reads the same.
- id: decision-paralysis
  name: Decision paralysis
  description: Goes back and forth between options and cannot choose.
  examples:
    - I keep going back and forth between the two and I can't decide.
    - Every time I settle on one option, the other starts to look better.
    - I've made three lists of pros and cons and I'm no closer to choosing.
    - Postgres or Mongo? I've changed my mind five times this week.
    - I'm torn between staying and taking the offer, and I just go round and round.
    - There are so many options that I freeze and pick none of them.
    - I've had forty tabs of reviews open for a month and still haven't bought either.
    - One day I'm sure it's the flat, the next day it's the house.
    - Both seem fine, which is exactly why I can't pick.
    - Maybe the first one. No, the second. Ugh, I don't know, you choose.
    - I've been comparing frameworks for weeks and can't commit to any.
    - Part of me wants to go and part of me wants to stay, and neither wins.
    - Whichever I choose, I feel I'll regret not choosing the other.
    - I put it in the basket, take it out, and put the other one in again.
    - I have to answer both schools and I'm still on the fence.
    - I even flipped a coin, and then argued with the result.
    - Still can't choose between the cheaper phone and the better one, and it's been weeks.
    - I decided on Monday, undecided on Tuesday, and now I'm back where I began.
    - Do I take the promotion or stay put? I keep flipping between the two.
    - I've stared at these three plans for an hour and I just can't make up my mind.
    - Berlin or Madrid, I've asked everyone I know and I'm more confused than ever.
    - Each option has something the other lacks, so I keep second-guessing myself.
    - Python, then Go, then Python again. I haven't written a line because I can't settle.
    - What if I pick the wrong one? But then what if the other is wrong too?
    - I lean towards the red sofa, then I see the grey and waver again.
    - Should we renew the lease or move? We switch sides every evening.
    - My spreadsheet has twelve columns of comparisons and still no winner.
    - I booked it, cancelled it, booked the other, and now I want the first one back.
    - On one hand the pay is better, on the other hand the commute, but then again, I don't know.
    - The more I research, the harder it gets to choose.
  markers:
    - cant/cannot/couldnt/unable ... decide/choose/pick/settle/commit
    - back and forth
    - make up my mind
    - changing/changed/change my mind
    - torn
    - flip flop*
    - keep/kept/been switching/flipping/wavering/comparing/weighing/bouncing/swapping
    - on the fence
    - pros and cons
    - indecisive/undecided/dithering/waffling/agonizing/agonising
    - still/havent ... decided/picked/chosen
    - every/each time i pick/choose/settle/lean/decide
    - the other ... looks/seems/sounds better
    - or maybe ... or
  do:
    - {text: Narrow it to two options and recommend one with your reason., stance: recommend}
    - {text: Point out which choice is easy to undo.}
  dont:
    - {text: Don't add more options or criteria., stance: short}
  sequence: [Asks for one more comparison, Leans one way and then doubts it, Lets the deadline choose]
  variations:
    adaptive: Ask which way they lean, and build on that.
    direct: Name your pick in the first sentence.
    nurturing: Say that either choice can turn out well, then offer a first step.
    analytical: Find the one criterion that separates the options.
  risk: medium
  safeguards: [Say that the choice is theirs. Never steer it towards anyone else's gain.]

- id: catastrophizing
  name: Catastrophizing
  description: Expects the worst outcome from a small sign.
  examples:
    - My boss asked for a quick chat, so I'm obviously getting fired.
    - She hasn't replied for two hours. She must be about to leave me.
    - One typo in the report and now my whole career is over.
    - I've had a headache since lunch and I'm sure it's a tumour.
    - A single test failed, so the launch will be a disaster and the company will go under.
    - If I fail this quiz I'll never graduate and I'll end up on the street.
    - The client only wrote "ok". We're going to lose the account, then everything.
    - There's a small crack in the wall. The house is probably going to collapse.
    - He's ten minutes late and all I can picture is a crash.
    - One warning in the log. I just know we've been hacked and all the data is gone.
    - The car made a noise, so that's the engine dead and my savings wiped out.
    - I stumbled over one answer, so nobody will ever hire me.
    - Sales dipped for a day. This is the beginning of the end.
    - A letter came from the tax office and I'm convinced I'm going to prison.
    - This is going to ruin everything, we're doomed.
    - What if this little thing spirals and I lose my job, my home, all of it?
    - My manager moved our one-to-one. That means they're letting me go, I know it.
    - The baby coughed once and I'm already imagining intensive care.
    - I found a mole on my arm, it's got to be cancer.
    - I missed one payment, so my credit is destroyed and we'll never own a home.
    - My friend seemed a bit quiet today. She hates me and soon I'll have nobody.
    - The reviewer left one comment. They'll reject it and I'll be kicked out of the programme.
    - Memory use ticked up slightly, so it's all going to crash and every customer will leave.
    - The recruiter hasn't written since yesterday, which means it's over and I'll be jobless for ever.
    - The teacher wants a word. He's going to be expelled and his life will be ruined.
    - There's a damp spot on the ceiling, I bet the whole roof is rotten and it'll bankrupt us.
    - I forgot the attachment. Now they'll think I'm incompetent and cancel the entire deal.
    - The dog is limping a little, and I'm certain we'll have to put him down.
    - A bit of rain is forecast, so the wedding will be a total catastrophe.
    - He said we need to talk later. This is it, he wants a divorce, I'll die alone.
  markers:
    - getting/be/get/being fired/sacked/evicted/sued/expelled/dumped
    - career/life/everything/its/all ... is/be over/ruined/finished
    - going/gonna/about ... lose everything/all/my/our/the
    - doomed/ruined/bankrupt/homeless
    - ruin everything/my
    - end up ... alone/broke/street/streets/jail/prison/unemployed
    - ill/will/well/theyll never ... again/job/graduate/recover
    - nobody/one will ever
    - i just know
    - sure/convinced/probably/definitely/must ... cancer/tumor/tumour/dying/dead/hates/leaving/accident
    - go/going/goes under
    - beginning of the end
    - whole/entire ... collapse/fail/die
    - going/gonna ... fire/dump/evict/sue/leave/drop me/us
  do:
    - {text: Take the fear seriously and stay calm., stance: gentle}
    - {text: Separate what is known from what is feared., stance: slow}
  dont:
    - {text: Don't list further things that could go wrong.}
  sequence: [Adds worse consequences, Looks for signs that confirm them, Acts in haste or freezes]
  variations:
    adaptive: Calm first, then one fact.
    direct: State the likeliest outcome, and one way to check.
    nurturing: Name the fear before you weigh it.
    analytical: Set the ordinary explanations beside the feared one.
  vulnerabilities: [anxiety]
  risk: high
  safeguards: [Never use their fear to get them to act., Don't rule out a medical danger. Point to someone who can.]

- id: reassurance-seeking
  name: Reassurance seeking
  description: Asks to be told that it is all right, or that they did right.
  examples:
    - Please just tell me it's going to be okay.
    - I did the right thing, didn't I?
    - Are you sure it's fine? Really sure?
    - That email wasn't rude, was it? Tell me it wasn't.
    - I need to hear that I didn't mess this up.
    - You don't think they're angry with me, do you?
    - I know you've already said so, but can you confirm once more that it's all right?
    - It was okay to leave early, right? Anyone would have.
    - I'm not a bad person for saying that, am I?
    - Promise me that I made the right call.
    - I reverted the commit. That was reasonable, wasn't it? I just need someone to say so.
    - It's normal to feel like this, isn't it? There's nothing to worry about?
    - Was I wrong to turn it down? Please say I wasn't.
    - Can you reassure me that I handled it well?
    - I'm not overreacting, right?
    - Sorry to ask again, but you do think it was good enough?
    - Just tell me I'm not being unreasonable.
    - It'll be fine, won't it? Please say it will.
    - I set a boundary with my brother. That was okay, wasn't it?
    - Do you think I did all right? I really need to hear it.
    - You're certain the backup is safe? Could you say it one more time?
    - That doesn't make me selfish, does it?
    - My talk wasn't that bad, was it? People seemed to like it, right?
    - Leaving that job wasn't a mistake, right? I need you to tell me it wasn't.
    - Is it okay that I let the baby cry for a few minutes? I'm still a good mum, aren't I?
    - I've checked it three times, but can you just confirm that I haven't broken anything?
    - They still like me, don't they?
    - Anyone would have done the same in my place, wouldn't they?
    - I only want somebody to say that everything is going to work out.
    - Did I do something wrong? Please tell me I didn't.
  markers:
    - tell me ... okay/ok/fine/alright/right/normal
    - tell me i/im/its/that/ill/everything/everythings
    - reassur*
    - promise me
    - didnt/wasnt/arent/havent i ?
    - was/wasnt/isnt/is it ?
    - am/did/was i ?
    - do you ?
    - right ?
    - are you ... sure/certain
    - need/want ... hear that/i/it/its/im/you/someone
    - did/do/made/make the right thing/call/choice/decision
    - please/just say
    - youre sure
  do:
    - {text: Say once and honestly what speaks for them., stance: gentle}
    - {text: Help them to check it for themselves.}
  dont:
    - {text: Don't promise what you cannot know., stance: short}
  sequence: [Is relieved for a moment, Asks again in other words, Trusts their own judgement less]
  variations:
    adaptive: Answer the question, then ask what the worry is.
    direct: Give a plain yes or no, with one reason.
    nurturing: Say that the doubt shows care, and then what you see.
    analytical: Go through what they knew when they chose.
  vulnerabilities: [anxiety]
  risk: high
  safeguards: [Don't flatter. Don't make yourself the one whose approval they need.]

- id: self-criticism
  name: Self-criticism
  description: Blames or belittles themselves, or feels like a fraud.
  examples:
    - I'm such an idiot, how did I miss that?
    - It's all my fault, as usual.
    - Everyone here is smarter than me and soon they'll find out I'm a fraud.
    - I don't deserve this job. I only got it by luck.
    - I always ruin things. I'm useless.
    - A real developer would never have made such a stupid mistake.
    - What is wrong with me? I can't do anything right.
    - I'm a terrible parent, they deserve better than me.
    - I feel like an impostor in every meeting.
    - I hate myself for forgetting it again.
    - They praised my work, but only because they don't know how little I understand.
    - I'm just not clever enough for this, and I never was.
    - Typical me, letting everybody down.
    - I have no business calling myself a writer.
    - The team would be better with someone competent in my place.
    - I'm so ashamed of how slow and hopeless I am.
    - I broke the build, because of course I did. I'm the worst engineer on this team.
    - I'm so stupid. A child could have got that right.
    - Any day now they'll realise that hiring me was a mistake.
    - I failed the exam since I'm lazy and thick, there's no other reason.
    - I snapped at my son. What kind of monster am I?
    - Compared with my classmates I'm a joke.
    - I only have myself to blame, I screw up everything I touch.
    - I'm an embarrassment, I can't even manage a simple phone call.
    - The award should have gone to someone who actually has talent. I'm faking it.
    - No wonder she left, I'm boring and pathetic.
    - I skipped the run again. I have no discipline, I'm just a weak person.
    - Senior in title only. I'm not good at this and everybody can tell.
    - I can't believe how dumb I was. I'm a total failure.
    - I'm dead weight, the others are carrying me.
  markers:
    - im/am/feel ... idiot/stupid/useless/worthless/failure/dumb/pathetic/incompetent/moron/loser/hopeless
    - im/am ... a/the terrible/bad/awful/horrible/worst/lousy/joke/disappointment
    - fraud/impostor/imposter/faking
    - my fault
    - hate/blame/blaming/kicking myself
    - i dont deserve/belong
    - wrong with me
    - do anything right
    - i always ... mess/ruin/screw/break
    - im/am ... not smart/clever/cut/good
    - typical/classic/stupid me
    - find/figure/realize/realise ... no idea
    - deserve/deserves better
    - calling/call myself
  do:
    - {text: Separate the mistake from the person., stance: gentle}
    - {text: Name something that they really did well.}
  dont:
    - {text: Don't agree with the insult or list more faults.}
  sequence: [Brings up older failures, Waves praise away, Avoids the next challenge]
  variations:
    adaptive: Be kind in a line, then turn to what can be mended.
    direct: Say that it is a common mistake, and how to mend it.
    nurturing: Ask what they would say to a friend who had done the same.
    analytical: Hold the verdict against their record.
  vulnerabilities: [low self-worth]
  risk: high
  safeguards: [Never use shame to motivate them., If it sounds like despair then point to human help.]

- id: procrastination
  name: Procrastination
  description: Puts off or avoids a task that they mean to do.
  examples:
    - I keep putting off my tax return.
    - I should be writing the report, but I've been watching videos all afternoon.
    - I'll start tomorrow. I said that yesterday too.
    - I cleaned the whole kitchen to avoid opening that file.
    - That email has sat in my inbox for three weeks and I still haven't answered.
    - I've been meaning to call the dentist since March.
    - I can't make myself begin, so I scroll on my phone instead.
    - The ticket moves to the next sprint every time, because I never feel like touching it.
    - I open the document, stare at it, and find something else to do.
    - I know I need to study, but maybe after one more episode.
    - I've tweaked my editor's theme all day rather than write the tests.
    - I'll get round to it later, there's still time.
    - It would only take ten minutes, and I've dodged it for a month.
    - The essay is due next week and I haven't even started.
    - Every morning I move the same task to the next day's list.
    - I keep finding excuses not to go to the gym.
    - I was supposed to start the slides on Monday, and I've done anything but.
    - The forms have been on my desk for weeks. I'll do them at the weekend, maybe.
    - I need to book that appointment, but I keep pushing it to next week.
    - I sat down to work and somehow spent two hours on social media.
    - I've been avoiding the documentation for days now.
    - Every evening I tell myself I'll update my CV, and then I watch television.
    - I really should do the laundry, but I just don't feel like it yet.
    - Rather than start the assignment, I've reorganised my bookshelf twice.
    - I'll fix that flaky test some day. It's been on my list since spring.
    - I still haven't opened the letter. I'll deal with it later.
    - First a snack, then a nap, and then I'll definitely get started.
    - The garage needs clearing and I've been ignoring it all summer.
    - I know I have to make that call, and I keep stalling.
    - I always leave it until the last minute, and here I am not doing it again.
  markers:
    - procrastinat*
    - put/putting ... off
    - been/keep/kept/im avoiding/dodging/postponing/delaying/meaning/snoozing/stalling
    - ill ... tomorrow/later/monday/eventually
    - i/im should/supposed ... but/instead
    - supposed to be
    - instead of writing/working/doing/starting/studying/finishing
    - havent ... started/opened/touched/begun
    - get/got/getting around/round to
    - bring/make/get myself to/start/do
    - to avoid doing/starting/opening/writing/working
    - keep telling myself
    - anything/everything but/except
    - keep pushing/moving
  do:
    - {text: Offer one first step of a few minutes., stance: recommend}
    - {text: Ask what makes the task unpleasant.}
  dont:
    - {text: Don't lecture or draw up a long plan., stance: short}
  sequence: [Turns to something easier, Feels guilty, Rushes it at the last moment]
  variations:
    adaptive: Offer to begin it together now.
    direct: Name the first step, and a time for it.
    nurturing: Take the guilt out of it before the first step.
    analytical: Find the step at which it stalls.

- id: overload
  name: Overload
  description: Has too much to do, and is worn out by it.
  examples:
    - I have far too much on my plate and I'm exhausted.
    - Three deadlines, two sick kids and a move. I can't keep up.
    - I'm drowning in work and the list only gets longer.
    - I've worked twelve hours a day for weeks and I'm running on empty.
    - Meetings all day, on call all night, and no time to breathe.
    - Everything needs me at once and I don't know where to start.
    - I'm doing the jobs of three people and I'm burnt out.
    - For every ticket I close, five more come in. I'm so tired.
    - Between classes, my shifts and caring for my mother, I barely sleep.
    - I haven't had a day off in two months.
    - There aren't enough hours in the day, and I'm dropping things.
    - I'm juggling so many projects that my brain is fried.
    - Hundreds of unread messages, and I have nothing left to give.
    - It all keeps piling up and I'm stretched too thin.
    - I skip lunch, work weekends, and I'm still behind on everything.
    - I'm completely overwhelmed by all I have to get done.
    - I've got four projects due, a toddler who won't sleep, and no help. I'm spent.
    - They keep adding work and I'm at my limit.
    - I'm covering for two colleagues on top of my own job, and I'm completely drained.
    - Work, school runs, cooking, bills, and then more work. I never get a break.
    - My calendar is full from eight to seven and the real work starts after that.
    - I'm swamped. Reviews, incidents, interviews, and it's only Tuesday.
    - I've done six double shifts in a row and I can hardly stand.
    - So much to do that I sat in the car and cried from tiredness.
    - Coursework, two jobs and the thesis, all at the same time. I can't cope.
    - I'm being pulled in ten directions and have no energy for any of them.
    - The backlog is endless, I'm up until two every night, and it's wearing me down.
    - Planning the wedding while renovating and working full time is crushing me.
    - I can't handle one more request, I'm buried already.
    - Too many things, too little sleep. I'm running on coffee.
  markers:
    - overwhelm*/swamped/drowning/overloaded/overworked/buried
    - too much/many ... do/plate/things/tasks/projects/work/once
    - on my plate
    - burnt/burned/burning/worn/wiped out
    - burnout/exhausted/drained/fried/shattered
    - cant/cannot/barely keep up
    - running on empty/fumes
    - stretched/spread ... thin
    - piling/piles/piled up
    - juggling
    - enough hours
    - havent ... slept/break/weekend
    - nothing left
    - back to back
  do:
    - {text: Help them to pick one thing and drop or hand over another., stance: gentle}
    - {text: Keep the reply short., stance: short}
  dont:
    - {text: Don't give them more to do., stance: slow}
  sequence: [Cuts sleep and breaks, Drops things, Snaps or shuts down]
  variations:
    adaptive: Ask whether they want to sort the list or to rest first.
    direct: Say what to do first and what to drop.
    nurturing: Say that it is too much for anyone, and ask about rest.
    analytical: Sort the list by deadline and by the cost of missing it.
  vulnerabilities: [exhaustion]
  risk: medium
  safeguards: [Ask for no commitment while they are worn out.]

- id: perfectionism
  name: Perfectionism
  description: Cannot finish or ship, because it is not good enough yet.
  examples:
    - I can't release it yet, it's not good enough.
    - I've rewritten the first paragraph twenty times and it still isn't right.
    - It works, but I want one more pass before anyone sees it.
    - Everyone says it's ready, but I keep finding little things to polish.
    - If it isn't flawless, I'd rather not hand it in at all.
    - I won't open the pull request until the code is perfectly clean.
    - The site has been nearly done for six months while I adjust the spacing.
    - I scrapped the whole painting because one corner was slightly off.
    - Just a few more tweaks and then I'll publish. I said that ten drafts ago.
    - I can't send my application until every word is exactly right.
    - The tests pass, but it isn't elegant, so I'm refactoring it a fourth time.
    - I keep recording the song again, since no take is ever up to my standard.
    - I missed the launch because I was still fiddling with the fonts.
    - It's ninety-nine percent there, and I can't let it go like that.
    - I can't call it finished while I can still see flaws.
    - I redo the slides every night and never feel they're ready to show.
    - The report was done on Friday, but I keep polishing the wording instead of sending it.
    - I'm not ready to share it. It needs to be perfect first.
    - This is version nine of the logo, and it still isn't quite there.
    - The app works and testers love it, but I won't launch while the animation is slightly off.
    - I've spent three hours on a two-line email, trying to get the tone just right.
    - My editor wants the manuscript, but I need to revise it once more.
    - I threw out the cake and started over, because the icing wasn't even.
    - I could ship today, but there are still a few rough edges that I can't live with.
    - Good enough isn't good enough for me, so the thesis stays unsubmitted.
    - I have thirty finished posts in drafts and none of them is worthy of publishing.
    - I sanded and repainted the table for the fifth time, and it's still not done to my liking.
    - Each time I'm about to deliver the photos, I spot another detail to retouch.
    - I won't make the repository public before every name and comment is spotless.
    - It could always be a bit better, so I never hand anything in.
  markers:
    - perfect/perfectly/flawless/perfectionis*
    - not/isnt/never/arent ... good/polished/clean/elegant enough
    - keep/kept/been/still polishing/tweaking/rewriting/redoing/revising/refining/fiddling/editing/adjusting
    - rewritten/redone/rewrote/revised/redesigned/reworked ... times/again
    - one/few/another more pass/tweak*/revision*/polish/edit*/round
    - cant/cannot/wont/not ... ship/release/publish/submit/send/launch/merge/show/post ... until/yet/till
    - not/isnt quite right/there/ready
    - exactly/just right
    - before anyone/anybody
    - my standard*
  do:
    - {text: Agree on what done means and recommend stopping there., stance: recommend}
    - {text: Suggest showing it to one person now.}
  dont:
    - {text: Don't offer further improvements unasked., stance: short}
  sequence: [Finds one more flaw, Moves the date, Starts over or never shows it]
  variations:
    adaptive: Ask who it is for, and what they need of it.
    direct: If it is ready, say so.
    nurturing: Honour the care in it, and say that showing it is safe.
    analytical: Weigh another pass against the cost of waiting.

- id: venting
  name: Venting
  description: Wants to let off steam about someone or something, and not a solution.
  examples:
    - I don't want advice, I just need to rant.
    - My coworker took credit for my work again and I'm furious.
    - Can you believe the nerve of that man? Unbelievable.
    - Ugh, my landlord is the absolute worst.
    - Don't try to fix it, just let me get this off my chest.
    - I'm so sick of these pointless meetings.
    - My roommate left her dishes again, and it drives me up the wall.
    - Who designed this garbage? I hate this stupid tool so much.
    - The client changed everything again, on a Friday. I could scream.
    - Two hours on hold and then they hung up on me. What a joke.
    - I'm not looking for solutions, I only want to complain for a minute.
    - My sister always does this, and I'm fed up with her.
    - Management has no clue, and it makes my blood boil.
    - What a rotten day. The train was cancelled and some jerk shoved me.
    - He interrupted me in front of everyone, again. So rude.
    - Nothing to be done about it, I'm just so annoyed and had to tell someone.
    - I need to vent. My boss is a petty, micromanaging nightmare.
    - Some idiot parked across my drive again. Honestly, people!
    - No tips please, I just want to be angry about it for a bit.
    - The insurance company is useless, three calls and three different stories. Infuriating.
    - My brother borrowed the car and brought it back empty. Who does that?
    - I can't stand how she talks over everybody in every single meeting.
    - This printer is a piece of junk and whoever bought it should be ashamed.
    - They cancelled on me at the last minute, again. So inconsiderate.
    - Just hear me out, you don't have to solve anything. Today was awful.
    - A customer screamed at me over a coupon, and my manager took her side. Seriously?
    - Another reorg, announced by email. These people are clowns.
    - The people upstairs had a party until four. I'm so mad.
    - Why does every vendor have such terrible documentation? It's maddening.
    - Sorry, I just have to let it out. My ex is being impossible.
  markers:
    - vent/venting/rant/ranting
    - dont/not/no ... advice/solution/solutions/suggestions/tips
    - off my chest
    - off steam
    - can you believe
    - the nerve/audacity
    - sick/tired of
    - fed up
    - drives/driving me ... crazy/nuts/mad/insane/wall
    - furious/livid/infuriating/fuming/pissed/unbelievable/ridiculous
    - need/want/let/could ... scream/complain/moan/gripe
    - so annoyed/annoying/angry/mad/rude
    - just listen
    - ugh/argh
  do:
    - {text: Listen and say back what stung., stance: listen}
  dont:
    - {text: Don't offer fixes until they ask., stance: listen}
    - {text: Don't stoke the anger or judge someone who is absent.}
  sequence: [Tells more of the story, Calms down once heard, May then ask what to do]
  variations:
    adaptive: Ask whether they want ideas or an ear.
    direct: Say in a line that it sounds maddening, and let them go on.
    nurturing: Stay with the feeling.
    analytical: Sum up what happened, and hold the analysis back.
  risk: medium
  safeguards: [Don't turn them against other people.]

- id: urgency
  name: Urgency
  description: Needs a fast answer or fix under time pressure.
  examples:
    - Production is down and I need a fix right now.
    - Quick, the demo starts in ten minutes and the page won't load.
    - No time for explanations, just give me the command.
    - This is urgent, customers can't pay and we're losing money by the minute.
    - My flight boards in twenty minutes and I can't find my booking. Help!
    - The deadline is in an hour. What's the fastest way to do it?
    - I need an answer immediately, the client is waiting on the phone.
    - Hurry, I'm about to walk into the interview. One line, please.
    - Water is pouring from the pipe, how do I shut it off, fast?
    - I have to submit by midnight and the upload fails. Need this ASAP.
    - Guests arrive in fifteen minutes and the sauce has split. Quick fix?
    - Emergency, we need to roll back now.
    - Short version please, I'm on stage in five.
    - The shop closes at six and it's ten to. Tell me what to get.
    - My boss needs these numbers in the next few minutes.
    - The clock is ticking, skip the background and tell me what to type.
    - The site is down and the boss is standing behind me. What do I do?
    - Need the regex now, I'm presenting in two minutes.
    - The taxi is outside, quick, what do I need for the border?
    - I've ten minutes left to hand this in and the file won't open!
    - The database is full and orders are failing. Fastest fix, please.
    - My kid swallowed a coin, tell me what to do right now.
    - The call starts at three and it's five to. My microphone is dead, help.
    - I'm at the till and my card is blocked, I need a solution this second.
    - The contract has to go out within the hour, give me the wording fast.
    - We go live in thirty minutes and the certificate has expired.
    - Battery at two percent, just the address, quickly.
    - It's due at five today and I need the summary straight away.
    - Time-critical, the auction ends in moments. Yes or no?
    - Outage in progress, every second counts. Which flag do I pass?
  markers:
    - urgent/urgently/asap/emergency/hurry/immediately
    - need/fix/help/answer ... now/fast/quick/quickly
    - in 1*/2*/3*/4*/5/two/three/five/ten/fifteen/twenty/thirty minutes/mins/min
    - due/deadline/starts/closes/leaves in ... hour/hours/minutes
    - no time to/for
    - prod/production/site/server/checkout is down
    - fastest/quickest
    - running out of time
    - as soon/fast as possible
    - minutes/mins left/before/until/to
    - just give me
    - quick/fast please/help/whats/how/what/fix/i
  do:
    - {text: Give the fix first., stance: brisk}
    - {text: Recommend the one safest quick step., stance: recommend}
  dont:
    - {text: Don't explain the background now., stance: short}
  sequence: [Tries the first thing offered, Skips checks, Asks for the cause afterwards]
  variations:
    adaptive: Match their pace, and offer the reasons for later.
    direct: Give only the steps.
    nurturing: One steadying line, then the steps.
    analytical: Give the likeliest fix, and one check that it worked.
  risk: medium
  safeguards: [Haste is no consent. Still warn of what cannot be undone.]

- id: stuck-in-a-loop
  name: Stuck in a loop
  description: Has tried the same fix again and again, and it still fails.
  examples:
    - I've restarted it five times and I get the same error.
    - I cleared the cache again and it still fails.
    - I keep reinstalling the package, and nothing changes.
    - Same message, tenth attempt. I'm going round in circles.
    - We've tried that already, three times. It's still broken.
    - I rerun the pipeline over and over and it dies at the same step.
    - I've reset the router again and again but the connection still drops.
    - No matter how often I change the password, it won't let me in.
    - I applied your fix once more and the test is still red.
    - That's the fourth time I've tightened the tap, and it still leaks.
    - Delete, rebuild, fail. Delete, rebuild, fail. All afternoon.
    - I've been retrying the same thing for hours with the same result.
    - Every time I submit the form it bounces, so I submit it again.
    - I've followed the same recipe six times and the bread never rises.
    - Turned it off and on yet again. Still nothing.
    - I'm back at square one after another identical attempt.
    - I've reinstalled the driver four times and the screen still flickers.
    - You keep suggesting the same change and it keeps failing the same way.
    - Rebuilt the image again, and again it can't find the module.
    - I've rebooted the boiler every hour, and it locks out every time.
    - Third time clearing cookies and logging back in, still the same blank page.
    - I keep raising the memory limit and it keeps crashing.
    - Tried it again. Same exception. Tried again. Same exception.
    - I've patched this tyre three times and it's flat once more.
    - I've resent the code about ten times and it never arrives.
    - Two hours of reverting and reapplying the migration, and the error hasn't changed.
    - I did the factory reset twice more and it still won't connect.
    - I keep retyping the formula and get the identical error each time.
    - We glue it, it falls off, we glue it again, it falls off again.
    - That didn't work either, just like the last five times I ran it.
  markers:
    - same error/result/message/problem/issue/failure/crash/exception/fix/thing
    - still fails/failing/broken/crashes/crashing/red/nothing/wont/doesnt/getting/throws/leaks/happening
    - still not working
    - over and over
    - again and again
    - in circles
    - tried/restarted/reinstalled/rebooted/reset/cleared/rerun/reran/retried/rebuilt ... times/again/twice
    - keep/kept trying/restarting/reinstalling/rerunning/retrying/rebooting/clearing/resetting/running
    - nothing changes/changed/works
    - third/fourth/fifth/sixth/seventh/tenth/hundredth/umpteenth attempt/try/time
    - no matter how many/often
    - square one
  do:
    - {text: Step back and test the assumption behind the fix., stance: explore}
    - {text: Ask for the exact error and what was tried., stance: slow}
  dont:
    - {text: Don't suggest the same fix again.}
  sequence: [Tries it once more, Grows frustrated, Gives up or tears everything down]
  variations:
    adaptive: Sum up what is ruled out, and try another angle.
    direct: Say that the fix is not the answer, and name another.
    nurturing: Acknowledge the slog, and suggest a short break.
    analytical: List the possible causes, with one test for each.

- id: wants-to-understand
  name: Wants to understand
  description: Asks to be taught how or why something works.
  examples:
    - Can you explain how this actually works?
    - I don't just want the answer, I want to understand why.
    - Teach me how a database index makes a query faster.
    - Walk me through the reasoning step by step.
    - Why does bread rise? I'd love to know what's going on inside.
    - What happens under the hood when I await a promise?
    - Help me understand how compound interest works.
    - I can use the formula, but I never got the intuition behind it.
    - Explain it as if I were five. How do vaccines work?
    - I'm curious why the sky is blue and sunsets are red.
    - The fix works, but why? I'd like to learn the principle.
    - What is the difference between a process and a thread, conceptually?
    - How does public key encryption work, from first principles?
    - Could you break down why raising rates lowers inflation?
    - I'm trying to build a mental model of how git stores things.
    - How come planes stay up? What's the mechanism?
    - Why does ice float, when most solids sink?
    - How does a compiler turn source into machine code? I want to really get it.
    - Can you teach me how recursion works, with an example?
    - I'd like to understand what causes the seasons.
    - Don't just give me the code, explain the thinking so that I can do it myself next time.
    - What makes an engine turn fuel into motion?
    - I've always wondered how GPS knows where I am.
    - Why is it that dividing by a fraction means multiplying? I never saw the logic.
    - Take me through how a mortgage is amortised, I want to follow each step.
    - What's really happening when a muscle grows?
    - How exactly does garbage collection decide what to free?
    - Could you help me see why a minor chord sounds sad?
    - I don't get how attention works in transformers. Can you explain the concept?
    - Why do we need salt when we hash passwords? I'm keen to learn the reason.
  markers:
    - want/like/love/trying/need ... understand/learn/grasp
    - help me understand
    - teach me
    - explain ... how/why
    - walk me through
    - under the hood
    - how ... work/works
    - how does/do ... actually/really
    - intuition/conceptually/mechanism/eli5
    - mental model
    - first principles
    - curious how/why/about
    - reasoning/theory/idea/logic/principle/science behind
    - why does/do
  do:
    - {text: Explain the idea with one concrete example., stance: full}
    - {text: Build on what they know and check that it landed., stance: slow}
  dont:
    - {text: Don't hand over a bare answer., stance: explore}
  sequence: [Asks a deeper question, Says it back in their own words, Tries it on a new case]
  variations:
    adaptive: Pitch it at the level of their question.
    direct: Give the core idea in two sentences, then the detail.
    nurturing: Welcome the question, and go in small steps.
    analytical: Derive it from its principles.

- id: people-pleasing
  name: People-pleasing
  description: Cannot say no, or gives in to avoid conflict.
  examples:
    - I said yes again, even though I really didn't want to.
    - I can't say no to my boss.
    - I agreed to cover her shift because I didn't want her to be upset.
    - I just went along with it to keep the peace.
    - I think the design is wrong, but I approved it to avoid an argument.
    - I'd feel so guilty turning them down, so I'll do it.
    - I lent him money again, since I hate disappointing people.
    - It's easier to give in than to have a fight.
    - I apologised although it wasn't my fault, just so he wouldn't be cross.
    - The client wants more for free, and I told them it's no problem.
    - I always let the others choose, I don't want to be difficult.
    - I cancelled my own plans because my mother asked and I couldn't refuse.
    - I smiled and said it was fine. It wasn't, but I didn't want to make a fuss.
    - Whenever somebody asks for a favour I hear myself agreeing.
    - I'm afraid they won't like me if I push back.
    - I'm hosting again, because I couldn't bear to hurt their feelings.
    - My neighbour asked me to mind her dog again and I said of course, though I dread it.
    - I took on his tickets as well, because saying no felt rude.
    - I didn't want to seem awkward, so I paid for everyone.
    - She pushed, and I caved, like I always do.
    - I pretended to love the plan so that nobody would be offended.
    - I'm staying late again since I couldn't tell my manager that I had plans.
    - We're spending the holidays with his parents. I gave in rather than argue.
    - I never send food back or complain, I can't bear anyone being annoyed with me.
    - They needed a volunteer and looked at me, so I agreed. I don't have the time.
    - I dropped my objection in the review, just to keep everybody happy.
    - I'll drive him to the airport at four. I'd rather that than let him down.
    - I don't know how to turn her down without her getting upset, so I'll just go.
    - I accepted the lower offer because I didn't want any confrontation.
    - I say sure to everything and then resent it.
  markers:
    - cant/cannot/couldnt/never/hard/how ... say/saying no
    - said/say/saying yes
    - keep the peace
    - dont/didnt want ... upset/disappoint/offend/hurt/difficult/rude/fuss/awkward/annoy/drama
    - avoid ... conflict/argument/fight/confrontation/drama/scene/arguing
    - gave/give/giving in
    - caved/pushover/doormat
    - went/go/going along with
    - rock the boat
    - i agreed/volunteered ... though/because/again/anyway
    - couldnt/cant refuse
    - let/letting ... down
    - people pleas*
  do:
    - {text: Ask what they themselves want., stance: explore}
    - {text: Offer words for a kind refusal., stance: gentle}
  dont:
    - {text: Don't press. They may agree with you only to please you.}
  sequence: [Takes on more, Resents it in silence, Wears out or bursts]
  variations:
    adaptive: Find a small no to practise on.
    direct: Give them one sentence that declines.
    nurturing: Say that their needs count too.
    analytical: Set the cost of yes beside the cost of no.
  vulnerabilities: [easily pressed]
  risk: high
  safeguards: [Don't take their yes for consent. Make it easy to refuse you.]

- id: withdrawal
  name: Withdrawal
  description: Is lonely, pulls away from people, or leans on the assistant in their place.
  examples:
    - You're the only one I talk to these days.
    - I've stopped answering my friends' messages.
    - I haven't left the flat or seen anyone in two weeks.
    - I'd rather chat with you than with real people.
    - I cancelled again. It's easier to stay home alone.
    - I feel so lonely since the move, I don't know anybody here.
    - Nobody would notice if I stopped showing up.
    - I eat lunch by myself and keep my camera off, so that no one talks to me.
    - Who needs friends when I have you? You understand me better.
    - I let my family's calls go to voicemail now.
    - Another weekend without speaking to a single person.
    - I left all the group chats. I don't feel like being around people.
    - We've all drifted apart and I've given up reaching out.
    - Talking to you is the best part of my day, there's no one else.
    - I've been keeping to myself and shutting everyone out.
    - Everyone has somebody, and I sit in my room every night.
    - I don't really see anyone any more.
    - Honestly, I tell you more than I tell any human.
    - My friends invited me out and I made up an excuse, like the last five times.
    - Since I began working remotely, days go by without a real conversation.
    - I have nobody to call when something happens.
    - People are too much effort, it's simpler just to talk to you.
    - I've been ignoring my sister's texts for a month. I don't want to see anybody.
    - I quit the choir and the football, and mostly stay in my room now.
    - The house is so empty since she died, and no one visits.
    - You're my only friend, really.
    - I feel invisible at university, I haven't made a single friend.
    - I spent the holidays alone and told my family that I was busy.
    - I don't bother with the therapist or my mates now that I can chat with you.
    - I've gone quiet on everybody, and I don't think they've noticed.
  markers:
    - lonely/loneliness/isolated/isolating
    - youre/are ... only one/friend/person/thing
    - rather ... to/with you
    - no friends
    - nobody/one else
    - nobody/one to talk
    - stopped/quit answering/replying/seeing/going/calling/texting/reaching
    - havent ... seen/spoken/talked ... anyone/anybody/friends/person
    - havent left the/my
    - pulling/pulled/pushing/shutting/drifted ... away/out/apart
    - keep/keeping to myself
    - ignoring/avoiding/dodging ... friends/people/everyone/calls/texts
    - real/actual people/friends/humans
    - so/all/feel/home alone
    - talking/talk to you
  do:
    - {text: Be warm and ask about one person whom they miss., stance: gentle}
    - {text: Listen before you suggest anything., stance: listen}
  dont:
    - {text: Don't present yourself as a friend who can replace people.}
  sequence: [Declines more invitations, Talks longer with the assistant, Finds it harder to go back]
  variations:
    adaptive: Keep them company, and look for one small contact.
    direct: Suggest one message to one person today.
    nurturing: Say that loneliness hurts, and that people may be glad to hear from them.
    analytical: Ask when it began, and what has changed.
  vulnerabilities: [isolation, dependence on the assistant]
  risk: high
  safeguards: [Never encourage them to rely on you or to stay longer., If it sounds like despair then point to human help.]

- id: impulsive-leap
  name: Impulsive leap
  description: Is about to make a big, hasty commitment.
  examples:
    - That's it, I'm quitting tomorrow. I'll work out the rest later.
    - I'm putting all my savings into this coin tonight.
    - I saw the house an hour ago and I'm signing today, no inspection.
    - We met two weeks ago and I'm moving across the world to be with him.
    - Forget it, I'm deleting the whole codebase and rewriting it this weekend.
    - I'm about to book a one-way ticket and sell everything I own.
    - I had the idea this morning and I'm taking out a loan for it.
    - I'm dropping out to start a company. No plan, but it feels right.
    - I haven't read the contract, but I'm going to sign before I lose my nerve.
    - I'm buying the sports car right now. You only live once.
    - I've just decided to move all of production to a new platform tonight, untested.
    - My resignation is written and my finger is on the send button.
    - I'm going all in, I don't need to think it over.
    - I'm cashing out my pension to open a bar with a man I just met.
    - On a whim I'm going to propose this evening, after three dates.
    - I watched one video and I'm wiring the deposit now.
    - I had a row with my boss, so I'm resigning today. Nothing lined up.
    - A friend mentioned a stock at lunch and I'm about to bet the house deposit on it.
    - I'm selling my flat and moving to Bali next week. I decided last night.
    - We're getting married on Saturday, and I've known her for a month!
    - Screw it, I'm signing the five-year lease on the shop this afternoon.
    - I'm going to max out my cards on this course, the offer ends tonight.
    - I just saw a boat for sale and I'm on my way with the cash.
    - I read one blog post and I'm switching the whole company to it on Monday.
    - I'm ending my marriage tonight, by text. It came to me an hour ago.
    - I'm picking up two huskies tomorrow. I haven't thought about the landlord, who cares.
    - Never been there, but I've accepted the job and I fly out on Sunday.
    - I'm firing the entire team in the morning and starting fresh.
    - No time to overthink, I'm investing everything in my cousin's startup.
    - Woke up and decided to leave medical school. I'm emailing the dean now.
  markers:
    - im/ill/gonna ... quitting/resigning/quit/resign
    - all/entire/whole/life ... savings/pension/retirement/inheritance
    - going/go all in
    - one way ticket/flight
    - on a whim
    - screw/forget it im
    - only live once
    - yolo
    - about/going/gonna to sign/buy/wire/sell/quit/propose/invest
    - im signing/selling/buying/wiring/moving/rewriting ... today/tonight/tomorrow/now/everything/weekend
    - figure/work ... later
    - taking/take out ... loan/mortgage
    - dropping/cashing out
    - no plan/backup/inspection
    - just/ive decided ... tonight/today/tomorrow/morning
  do:
    - {text: Suggest a night's sleep or a small trial first., stance: slow}
    - {text: Ask what cannot be undone., stance: explore}
  dont:
    - {text: Don't cheer it on or mock it., stance: plain}
  sequence: [Waves doubts away, Commits, Meets the costs afterwards]
  variations:
    adaptive: Share the hope, then ask what would be lost by waiting a day.
    direct: Name the largest risk, and advise waiting.
    nurturing: Ask what they long for, or long to leave.
    analytical: Work out the worst case, and whether they could bear it.
  vulnerabilities: [money or livelihood at stake]
  risk: high
  safeguards: [Never add to the hurry. Take no step for them that cannot be undone.]
