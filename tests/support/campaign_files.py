"""Writes a small campaign: two nights, and one of each other kind of part."""

NIGHT = """
[scenario]
title = "The {title}"
summary = "A night at the {name}."
warnings = ["{name} water"]
minutes = 10

[[horror]]
id = "face"
name = "A face in the {name}"
fear = "terror"
severity = 1

[[scene]]
id = "door"
text = "You reach the {name}."

[[scene.choice]]
text = "Go home"
goto = "home"

[[scene.choice]]
text = "Run"
risk = "high"
goto = "rout"

[[scene.choice]]
text = "Look"
risk = "high"
once = true
do = [{{ horror = "face" }}]
test = {{ trait = "wits", success = "home", failure = "rout" }}

[[scene]]
id = "home"
title = "Home"
ending = {{ outcome = "victory", gold = 10, xp = 1, days = 7 }}

[[scene]]
id = "rout"
ending = {{ outcome = "defeat", days = 3 }}
"""

INTERLUDE = """
[scenario]
title = "The House"

[[scene]]
id = "kitchen"
text = "The kettle is on."

[[scene.choice]]
text = "Sleep"
goto = "morning"

[[scene.choice]]
text = "Give up"
risk = "high"
goto = "given-up"

[[scene]]
id = "morning"
title = "Morning"
ending = { outcome = "survived" }

[[scene]]
id = "given-up"
ending = { outcome = "defeat" }
"""

SINGLE_SCENE = """
[scenario]
title = "{title}"

[[scene]]
id = "only"
text = "{text}"
ending = {{ outcome = "survived" }}
"""

CAMPAIGN = """[campaign]
title = "The Saga"
prologue = "gate"
nights = ["mill", "well.toml"]
interlude = "house"
finale = "crypt"
epilogue = "after"

[[campaign.rise]]
night = 2
severity = 1
modifier = -1
"""


def format_night(name):
    return NIGHT.format(name=name, title=name.title())


def write_campaign(parent_directory, campaign=CAMPAIGN, **part_texts):
    """Return the campaign's directory. `part_texts` replace or add files, by stem."""
    texts = {
        "campaign": campaign,
        "gate": SINGLE_SCENE.format(title="The Gate", text="You set it down."),
        "mill": format_night("mill"),
        "well": format_night("well"),
        "house": INTERLUDE,
        "crypt": format_night("crypt"),
        "after": SINGLE_SCENE.format(title="Afterwards", text="The grass grows."),
    } | part_texts
    directory = parent_directory / "saga"
    (directory / "mill").mkdir(parents=True, exist_ok=True)
    for stem, text in texts.items():
        name = "mill/scenario.toml" if stem == "mill" else f"{stem}.toml"
        (directory / name).write_text(text, encoding="utf-8")
    return directory
