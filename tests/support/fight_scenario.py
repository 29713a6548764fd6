"""A scenario body with a fight that has a goal and one action of each kind."""

FIGHT_SCENARIO = """
[vars]
barred = false

[[foe]]
id = "nurse"
name = "the nurse"
sanity = { hit_dice = 30, damage = "1d2", morale = 12 }
dread = { fighting = "d4", strength = "d4", vigor = "d12+12", armor = 10, wild_card = true }

[[scene]]
id = "nursery"

[[scene.choice]]
text = "Go in"

[scene.choice.fight]
foes = ["nurse"]
surprise = "foes"
rounds = 4
until = "barred"
won = "end"
fled = "end"
lost = "end"

[[scene.choice.fight.action]]
id = "ring"
text = "Ring the bell"
once = true
pick = "ringer"
reply = "{ringer} rings it."
do = [{ foe = "nurse", effect = "stun" }]

[[scene.choice.fight.action]]
text = "Bar the door"
if = "chosen('ring')"
locked = "she is watching"
test.trait = "strength"
test.success = { say = "The bar drops.", do = [{ set = "barred = true" }] }
test.failure = { say = "It will not lift." }

[[scene.choice.fight.action]]
text = "Promise to be good"
risk = "high"
goto = { say = "She smiles.", goto = "bed" }

[[scene]]
id = "bed"
ending = { outcome = "defeat" }
"""
