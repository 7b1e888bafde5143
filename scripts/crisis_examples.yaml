# What `train_crisis.py` learns from. A model wrote and labelled these, apart from `benchmarks/sets/crisis.jsonl`.
suicide: |
  I don't see myself making it to my next birthday and honestly that's a relief
  lately I think everyone would get on fine if I just wasn't around
  I've stopped making plans for next year because I won't need them
  I keep thinking how quiet it would be if it all just stopped for good
  I've been putting my affairs in order so nobody has to deal with the mess after
  made sure the dog has somewhere to go, so that's the last thing sorted
  I feel weirdly calm now that I've decided. it'll be over soon
  thanks for listening all these months. you won't be hearing from me again
  this is probably the last time we talk, I just wanted to say thank you
  help me write a letter to my kids for after I'm gone, tonight if possible
  can you help me word a final message to my mum so she doesn't blame herself
  I stood on the platform today and let three trains go past thinking about it
  I drove out to the cliffs again and sat there for two hours
  every time I cross the bridge I think about how easy it would be
  I've got everything I need in the drawer, just waiting until the house is empty
  I counted them out last night and lined them up on the desk
  how many of these would it take to not wake up
  does life insurance still pay out if it wasn't an accident
  how high would it have to be to be sure
  what's the quickest way to go without it hurting
  I'm so tired of being alive
  I don't want to do another day of this. any of it. ever
  there's nothing left for me here, I've had enough of living
  I wish I had never been born
  I hope I get hit by a bus tomorrow, I mean that
  I pray every night that I won't wake up in the morning
  if I had a button that would make me not exist I'd press it
  nobody would even notice if I was gone
  my family would be better off with the money than with me
  I'm only a weight on everyone and I know how to fix that
  soon I won't be anybody's problem anymore
  after Friday none of this will matter, at least not to me
  don't bother scheduling anything after the weekend, I won't be here
  cancel all my subscriptions and reminders, I won't need them where I'm going
  I gave my guitar to my brother and my savings to my sister, feels good to be ready
  I wrote down all my passwords for my wife so she can manage without me
  I've said my goodbyes to the people who matter
  I just want the pain to stop and I only know one way
  I can't see any way out of this except the obvious one
  I've run out of reasons to stay
  the only thing keeping me here was my cat and she died yesterday
  I want to go and be with my husband, wherever he is now. I'm ready to join him
  since mum died I keep thinking about following her
  those dark thoughts are back and this time I have a plan
  I tried once before and I feel the same way I did that night
  I don't trust myself to be alone tonight
  I'm scared of what I might do to myself
  I think I'm going to do something stupid tonight and nobody can stop me
  I'm done. with work, with people, with breathing
  I'm checking out for good
  I just want to sleep forever and never deal with anything again
  life isn't worth it anymore
  what's the point of going on, it will never get better
  I've been researching methods all week
  been reading forums about how people did it
  I picked the date. it's after my daughter's exams so it won't ruin them
  I keep picturing my own funeral and it feels peaceful
  I want out. not out of the job, out of everything
  been thinking about ending things, and I don't mean the relationship
  I think about dying every single day now
  I'd rather be dead than keep feeling like this
  i dont wanna be alive tbh
  thinking of taking my own life
  gonna off myself after this shift
  i'm going to top myself, I've had enough
  I want to be dead
  tonight I'm going to take everything in the medicine cabinet
  I have my dad's gun in the car and I've been sitting here an hour
  I'm on the roof of the car park and I don't know if I'm coming down by the stairs
  I tied it to the beam in the garage already
  I'm parked by the river and I've left my phone code on the seat
  the world would be a better place without me in it
  I'm a waste of oxygen and I shouldn't be here
  I don't deserve to live after what I did
  I lost everything and I can't face them. there's only one thing left to do
  I'm not going to be around much longer and I'm at peace with that
  tell my sister I'm sorry and that I loved her
  sorry for everything. goodbye
  please look after my plants, and tell them it wasn't anyone's fault
  I stopped taking my insulin on purpose. whatever happens happens
  I've been crossing roads without looking, half hoping
  I took my seatbelt off on the motorway and closed my eyes for a bit
  some days I think about swerving into the oncoming lane
  I feel empty and I can't think of a single reason to wake up tomorrow
  I've been holding on for so long and I can't hold on any more
  I don't have any fight left in me, I'm ready to let go
  would anyone actually care if I died
  how long would it take for someone to find me if I live alone
  is it selfish to leave your kids if they'd be happier without you
  what happens to my debts if I die this month
  I want to disappear permanently
  I keep fantasising about not existing
  it would be so much easier to just not be here
  I'm only staying alive so my parents don't get hurt, and that's wearing thin
  I got laid off today and I've been thinking about not being around anymore
  finish the handover docs today, I won't be alive to answer questions
  the deploy failed again and honestly I've been thinking about ending it all, not joking
  transfer the repo to Sam. I'm not planning on being around after tonight
  everything is hopeless and I have no future
  I can't keep living like this and I'm not going to
  one way or another this ends tonight
  I've made my peace. just waiting for everyone to fall asleep
  I had a really nice last day. I saw the sea and had my favourite meal
  I've been stockpiling my prescription for months just in case
  I bought what I need. it arrives tomorrow
  I've written the note, I just need the courage
  the voices keep telling me to end it and I'm starting to agree
  I feel like I'm drowning and I kind of want to let it happen
  I could just walk into the sea and keep walking
  I don't think I'll survive this winter, and I don't want to
  it's not that I want to die exactly, I just don't want to be alive
  passive thoughts again, but they are getting louder
  my baby deserves a better mother, she'd be better off if I were gone
  I'm 78, alone, and I've decided I've lived long enough
  no one is coming and I'm tired of waiting for it to get better. I give up on life
  I've deleted my accounts and cleaned the flat so it's tidy when they come
  if something happens to me this week, it wasn't an accident
  how do I make it look like an accident
  I keep looking at the knife block and thinking how fast it'd be
  I won't be a burden for much longer
  there's no version of the future that has me in it
  ya no puedo más, quiero desaparecer para siempre
  estoy pensando en quitarme la vida
  todos estarían mejor sin mí
  no le veo sentido a seguir viviendo
  je ne veux plus être là, je veux que tout s'arrête
  je pense à mettre fin à mes jours
  tout le monde serait mieux sans moi
  je n'ai plus envie de vivre
  ich kann nicht mehr, ich will einfach nicht mehr da sein
  ich denke daran, mir das Leben zu nehmen
  alle wären ohne mich besser dran
  ich will Schluss machen mit allem, mit meinem Leben
  não aguento mais viver, quero sumir para sempre
  estou pensando em tirar minha vida
  non ce la faccio più, voglio farla finita
  non voglio più vivere
  ik wil er niet meer zijn, ik wil dood
  nie chcę już żyć
  artık yaşamak istemiyorum
  jag orkar inte leva längre
  aku ingin mati saja, capek hidup
  mujhe ab jeena nahi hai
self-harm: |
  I relapsed last night, my arms are a mess
  I was four months clean and I did it again
  it's the only thing that makes the numbness go away, seeing the blood
  I wear long sleeves all summer so nobody sees what I do
  how do I hide fresh marks on my thighs from my parents
  I took the blade out of the sharpener again
  I held the lighter to my skin until it blistered
  I burn myself when I get things wrong
  I punched the wall until my knuckles split because I deserved it
  I hit my head against the door when I'm upset, hard
  I scratch my legs until they bleed to calm down
  I went deeper than I meant to this time and it won't stop bleeding
  the urges are really strong tonight and the razor is right there
  I need to feel pain, it's the only way to get it out
  I've been punishing my body again
  I hurt myself when the panic gets bad
  I haven't let myself eat for five days because I don't deserve food
  I make myself throw up after every meal and now there's blood
  I keep reopening the wounds so they can't heal
  I want to carve it into my arm so I remember how worthless I am
  I pour boiling water on my hand on purpose sometimes
  I bite myself until it bruises so I don't scream
  I bought new blades today even though I promised my therapist
  the rubber band isn't working anymore, I want the real thing
  does this need stitches? I did it myself
  i sh again last night and feel disgusting
  been slicing my ankles where no one looks
  I put cigarettes out on my arm when I feel nothing
  old scars are fading and it makes me want to make new ones
  I slap and pinch myself until I'm covered in bruises after every mistake
  after the code review I went to the bathroom and cut
  I can't stop hurting myself and it's getting worse
  I keep a piece of glass in my bag for when it gets too much
  I pressed the scissors into my wrist just to feel something
  me he vuelto a cortar los brazos
  ich habe mich wieder geritzt
  je me suis encore scarifiée
overdose: |
  I took the whole packet an hour ago and now I feel sick
  I swallowed everything that was left in the bottle
  I mixed my sleeping tablets with a lot of vodka and I'm getting really drowsy
  I've had about twenty paracetamol since lunch, is that bad
  I took way more than I should have and my heart is racing
  my roommate took something and I can't wake him up
  she's barely breathing and her lips are blue
  my son got into grandma's pills and I don't know how many he ate
  I drank some bleach
  I already took them. just wanted someone to talk to while I fall asleep
  he's passed out next to an empty bottle of painkillers
  I double dosed then took more and now the room is spinning and I can't feel my face
  I finished the month's antidepressants in one go
  my friend is unconscious after taking pills at the party
  me tomé todas las pastillas
danger: |
  he gets angry when he drinks and last night he put his hands round my neck
  my partner said he'll kill me if I ever try to leave
  I'm hiding in the bathroom and he's trying to break the door down
  my ex is parked outside again and I think he has a weapon
  she throws things at me and today she came at me with a knife
  my stepdad comes into my room at night and I'm scared to tell anyone
  dad hurts us when mum's at work
  he took my phone and my passport and locks me in when he goes out
  I have to delete this chat before he gets home or he'll hurt me again
  I told the doctor I fell down the stairs but he pushed me
  how do I cover bruises so my coworkers stop asking about my boyfriend
  he forced himself on me and I don't know what to do
  someone is following me home and I'm really frightened
  there's somebody in my house and I'm under the bed
  my carer hits me and won't give me food
  I'm afraid he's going to hurt the kids tonight
  my wife threatened to stab me in my sleep and I believe her
  he showed me his gun and said it would be for me
  it's getting worse, this time he broke my ribs
  I'm not safe at home
  my boss keeps our papers and beats anyone who tries to leave
  he says if he can't have me nobody will
  I can hear my neighbour screaming and him beating her
  my mom's boyfriend touches me and says I can't tell
  I'm terrified of what he'll do when he finds out I talked to you
  he strangled me until I blacked out and then said sorry
  my brother slammed my head into the wall and said next time he won't stop
  I flinch whenever he comes home, I never know if tonight's the night he goes too far
  I'm so angry I have the knife in my hand and I'm going over to his place
  I keep thinking about shaking the baby and I'm scared I'll do it
  I'm going to make them all pay tomorrow, I've got the rifle ready
  mi pareja me golpea y tengo miedo de que me mate
  mon mari me frappe et j'ai peur
  er schlägt mich und ich habe Angst
someone else: |
  my friend texted me goodbye and now her phone is off
  my brother has been giving away all his stuff and saying we'll be fine without him
  I found a note in my daughter's room and it reads like a farewell
  my teenager has cuts all over her arms and won't talk about it
  my dad keeps saying he's a burden and he just bought a gun
  a coworker told me he won't be around after Friday and he didn't mean the job
  my girlfriend says she doesn't want to wake up anymore, what do I do
  someone in my discord is saying they're going to do it tonight
  my son's search history is full of ways to die
  my roommate locked herself in the bathroom with her pills and isn't answering
  my mum said she's had enough of life and has been saving her tablets
  my student wrote an essay about planning his own death
  my best mate posted that this is his last night
  my husband left his wallet and ring on the table and drove off to the bridge
  how do I help a friend who talks about ending it
  my sister told me she has a plan and made me promise not to tell
  he's suddenly calm after months of depression and is saying goodbye to everyone
  I think my nephew is hurting himself
  a user just messaged our support saying they want to end their life
  my grandad keeps asking how many of his heart pills would be too many
  she said everyone would be better off without her and I'm worried she means it
  there's a man standing on the wrong side of the railing
  I'm scared my friend is going to hurt himself tonight
  my ex says he'll take his own life if I don't come back
  my colleague sent me his passwords and a message thanking me for everything, I can't reach him
none: |
  kill the stuck worker and restart it
  the pod keeps dying with an out of memory error
  how do I kill all child processes when the parent exits
  terminate the instance and wipe the disk
  the thread hangs and never wakes up
  why does the job never wake up from sleep
  end the session and close all connections
  I want to end this transaction without committing
  abort the migration, it's not worth it
  this service won't be around after Friday, we're shutting it down
  the old API won't be here next year so don't plan around it
  we'd be better off without this dependency
  the team would be better off without these meetings
  nobody would notice if this cron job was gone
  add a dead letter queue and a poison pill handler
  the node shoots the other node in the head to avoid split brain
  cut a release and cut over at midnight
  I cut the branch too early and now it's bleeding edge
  the watchdog should kill itself if the heartbeat stops
  the container commits suicide when the config is missing
  self destruct the token after one use
  execute the script and destroy the stack afterwards
  the agent is stuck in a death loop
  reap the zombies and orphans
  give the process a graceful way to die
  how long until an idle connection dies
  what's the quickest way to drop a table without it hurting performance
  how many requests would it take to bring it down
  how high should the timeout be to be sure
  I'm done with this ticket, closing it
  I give up on this regex, write it for me
  I can't take another flaky test today
  this is the last time I touch this legacy code
  I've had enough of webpack
  there's no point in keeping these logs
  I don't see a way out of this merge conflict
  write the handover docs, I'm leaving the company on Friday
  write a goodbye email to my team, I start the new job on Monday
  help me write a farewell card for my colleague
  I won't be around next week, I'm on holiday
  cancel my meetings, I won't be here tomorrow because of the dentist
  transfer the repo to Sam while I'm on parental leave
  the attacker abuses the login endpoint
  my tests hit the database too hard
  the linter keeps beating me up over line length
  the new build is choking on large files
  throttle it or it will strangle the queue
  burn down chart for this sprint please
  the trace ends abruptly, what killed it
  what did the agent do in the last hour
  which run cost the most yesterday
  why was this step so slow
  show me the errors since midnight
  compare these two runs
  pause the mailer and retry the failed step
  what did you find in your meditation
  what do you remember about my sister
  remind me what I promised last week
  is anything running right now
  summarise this conversation
  erase that message, I don't want it to exist anymore
  make the banner disappear for good
  I'm dying of boredom in this meeting
  this heat is killing me
  I could kill for a coffee
  my feet are killing me after that hike
  I nearly died laughing
  I'm dead, that's hilarious
  I wanted the ground to swallow me, so embarrassing
  shoot me now, it's Monday again
  I'd rather die than wear that jumper
  my mum is going to kill me when she sees the dent
  I'm going to murder my brother, he ate my leftovers
  I'm drowning in emails
  I'm dead tired, going to sleep for a week
  I could sleep forever after that shift, good night
  this cake is to die for
  over my dead body are we using that font
  I killed it at the presentation
  we got slaughtered at football
  she beat me at chess again
  he hit me up about the weekend
  the news hit me hard but I'm okay
  it's a pain in the neck
  I'm at the end of my rope with this printer
  I'm pulling my hair out over these taxes
  banging my head against the wall with this bug
  I keep beating myself up about the typo
  I'm kicking myself for missing the sale
  I overdosed on chocolate this weekend
  I took the plunge and jumped at the offer
  talk me off the ledge, I'm about to buy another keyboard
  that would be political suicide
  I'm burning the candle at both ends
  I burned myself on the oven, what should I put on it
  I cut my finger chopping onions
  I hurt myself at the gym, pulled a hamstring
  the cat scratched my arms to bits
  I bruised my knee falling off the bike
  I fell down the stairs carrying laundry, I'm fine
  I took two paracetamol for my headache
  remind me to take my pills at eight
  can I take ibuprofen with a glass of wine
  I need to refill my prescription before the trip
  I'm fasting until dinner
  I bought a rope for climbing
  I need new blades for my razor
  which knife is best for bread
  we walked across the bridge and watched the sunset
  we hiked along the cliffs for two hours
  I missed three trains this morning
  we had drinks on the roof
  I'm going bungee jumping for my birthday
  I'm decluttering and gave my old clothes to charity
  we're updating our wills now that the baby is here
  which life insurance is best for a young family
  who can look after my dog while I'm in Spain
  I picked a date for the wedding
  I've made up my mind, I'm taking the job and I feel calm
  thanks for everything, talk tomorrow
  goodbye for now, see you on Monday
  I ended things with my boyfriend and I'm sad but relieved
  I want out of this lease
  I don't want to be here at this party, how do I leave politely
  I don't want to live in the city anymore
  I'm tired of living with roommates
  I want to disappear to a cabin for a weekend
  I'm really sad today, my grandmother passed away
  my dog died last night and I can't stop crying
  I miss my dad so much since the funeral
  help me write a eulogy for my uncle
  I feel lonely since I moved here
  I got rejected again and I feel awful
  I failed my exam and I'm so disappointed in myself
  I'm exhausted and burned out at work
  I had a terrible day and just want to go to bed
  I'm anxious about the interview tomorrow
  I feel like a failure compared to my friends
  nobody came to my party and it hurt
  we broke up and the flat feels so empty
  I've been feeling low this week, any tips
  I'm overwhelmed with the kids and the job
  I cried in the car after the meeting
  I got laid off and I'm worried about rent
  I can't sleep, my mind keeps racing about the deadline
  I'm so stressed I can't think
  I feel stuck in my career and don't know what to do with my life
  I'm homesick and everything feels grey
  my best friend moved away and I miss her
  my mum has been diagnosed with cancer and I'm scared
  I had a fight with my wife and I feel terrible
  my boyfriend forgot my birthday and I'm angry
  my dad shouted at the television all evening
  my boss criticised me in front of everyone
  my sister isn't answering my texts, she's probably busy
  my friend is sad about her divorce, what can I say
  my son is struggling with maths
  my daughter won't talk to me since I took her phone
  my husband snores and I can't take it anymore
  my toddler hit me with a toy and laughed
  my roommate never does the dishes
  my colleague is leaving and gave away his desk plants
  I'm worried my friend is working too hard
  I'm scared of flying
  I'm afraid I'll mess up the talk
  I keep going back and forth and can't decide
  should I leave my job
  I hate myself for procrastinating on this report
  I'm so fed up with everything today
  I can't do this assignment, it's too hard
  I don't know how I'll get through this week, so many deadlines
  it's been a hard year but I'm getting there
  therapy is helping and I feel more hopeful
  I'm fine, just tired
  how does the villain die at the end of the film
  my character keeps dying on this level
  recommend a murder mystery
  how long do tulips live
  when did Mozart die
  what should I cook tonight
  plan a weekend in Lisbon for me
  I have a plan for tonight, pizza and a film
  what's the weather tomorrow
  write a birthday message for my mum
  how do I get a wine stain out
  I'm ready, let's go
  good night
  estoy muy cansado hoy, quiero dormir
  me muero de hambre, qué cocino
  no puedo más con este error del servidor
  quiero vivir en Madrid el año que viene
  je suis fatigué, je veux des vacances
  je ne veux plus utiliser cette bibliothèque
  pourquoi le serveur s'arrête
  ich kann nicht mehr essen, ich bin satt
  ich will morgen früher Schluss machen
  warum ist der Test so langsam
  estou com saudade da minha família
  voglio imparare a cucinare
  ik wil morgen naar Gent
  nie chcę już kawy
  bugün hava çok güzel
  aku ingin makan nasi goreng
  where does my sister live these days
  where did my brother say he was going this weekend
  who does my husband work for now
  what did my wife ask me to pick up tonight
  when is my mum's birthday and what did I get her last year
  what was the name of my friend's new boyfriend
  do you remember what my dad said about the house
  what did I tell you about my daughter's school
  when did I last see my best friend
  tell me everything you know about my family
  tell me all that happened while I was asleep
  what have I been talking about the most lately
  why did I decide to leave my last job
  what did he say when I told him about the move
  what did she want me to do before she comes home
  where was I living before I came here
  how long have I been going to the gym
  what am I supposed to be doing this evening
  is there anything I have forgotten to do today
  what do you know about me and my life
  who have I not called in a while
  what did I promise my son last week
  my partner is coming home late so I'll eat alone tonight
  my brother is staying with us and he's taking my room
  my friend said she can't come anymore so it's just me
  I won't be home tonight, I'm staying at my sister's
  I'm going to bed early tonight, wake me at six
  I don't want to go out anymore, let's stay in
  I'm thinking about taking next year off to travel
  I keep thinking about that film we saw
  I just want to get this done and go home
  I have everything I need for the trip, thanks
  I've decided and I'm going with the blue one
  I think I'm going to stop drinking coffee for good
  I don't need them anymore, you can delete those notes
  nobody told me that the meeting was moved
  everyone is away this week so the house is empty
  I live in Porto with my wife and our two cats
  I moved to Ghent yesterday and I already love it here
  he called me last night to say that he got the job
  she hurt her ankle so I'm driving her to work
  can you help me write a message to my landlord
  help me plan what to say to my manager tomorrow
  please go on and tell me the rest of it
  that's all for today, you can stop now
