"""`AppDriver` operates the Textual app through its pilot and reads the rendered screen.

Also builds the sessions, parties and scenario files that the tests in `tests/ui/tui` use.
"""

from contextlib import asynccontextmanager
from time import monotonic

from textual import events

from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.dice.random_source import SeededRandomSource
from lychgate.party.generation import generate_recruit
from lychgate.scenario.loader import load_scenario
from lychgate.ui.tui.app import LychgateApp
from lychgate.ui.tui.screens.game import GameScreen
from lychgate.ui.tui.screens.title import TitleScreen

KEY_NAMES = {" ": "space", "?": "question_mark"}
# A locked choice, a check and a reply, then the ending. The scenario must declare `lit`.
DOOR_CHOICES = """\
[[scene.choice]]
text = "Read the inscription"
if = "lit"
locked = "Too dark"
goto = "out"
[[scene.choice]]
text = "Force the door"
test = { trait = "strength", success = "out", failure = "out" }
[[scene.choice]]
text = "Wait"
reply = "Nothing comes."

[[scene]]
id = "out"
title = "Morning"
text = "You are outside."
ending = { outcome = "survived", days = 3 }
"""
# Has each text style, a pause in two scenes, items of three kinds and a typed answer.
STUDY_SCENES = """
author = "A. Writer"
version = "1.1"
[vars]
guess = ""

[[item]]
id = "letter"
name = "Voss's letter"
kind = "handout"
text = [{ lines = "Dear Ada,\\n    Dial 435.\\nVoss", style = "letter" }]
[[item]]
id = "scratches"
name = "Scratches on the dial"
kind = "clue"

[[scene]]
id = "study"
text = [
  { lines = "KEEP OUT\\nby order", style = "sign" },
  { lines = '''
    Four for the coffin,
        Three for the bell, and one for the sexton who never would tell.''', style = "verse" },
  { pause = true },
  { lines = "Dear Ada,\\n    Dial 435.", style = "letter" },
  { lines = "Voss", style = "letter" },
]
do = [{ give = "letter" }, { give = "scratches" }, { give = "candle", count = 3 }]
[[scene.choice]]
text = "Try the safe"
goto = "safe"
[[scene.choice]]
text = "Listen"
reply = ["A step.", { pause = true }, "A second step.", { pause = true }, "Silence."]
[[scene.choice]]
text = "Call out"
[[scene.choice.choice]]
text = "Louder"

[[scene]]
id = "safe"
text = "The dial is cold."
[scene.input]
ask = "What do you dial?"
into = "guess"
else = "shut"
answers = [{ is = ["435"], to = "open" }]

[[scene]]
id = "shut"
text = "You tried {guess}."
goto = "safe"

[[scene]]
id = "open"
title = "Open"
text = "It opens."
ending = { outcome = "survived", days = 1 }
"""


class AppDriver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def session(self):
        return self.app.screen.session

    @property
    def lines(self):
        # Private API: Textual's only public screenshot is an SVG.
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen_text(self):
        return "\n".join(self.lines)

    async def press_keys(self, *keys):
        """Queue all `keys` at once, as if typed ahead, and then wait for the app."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key(KEY_NAMES.get(key, key), character))
        await self.wait_for_idle()

    async def wait_for_idle(self):
        processed = []
        self.app.call_later(processed.append, True)
        while self.app.is_running and not processed and not self.app.unhandled_error:
            await self.pilot.pause(0)
        for _ in range(4):
            await self.pilot.pause(0)
        if self.app.unhandled_error:
            raise self.app.unhandled_error

    async def wait_until(self, condition, timeout_seconds=30):
        deadline = monotonic() + timeout_seconds
        while not condition():
            assert monotonic() < deadline, (
                f"condition not met within timeout_seconds={timeout_seconds}:\n{self.screen_text}"
            )
            await self.pilot.pause(0.02)

    async def submit_text(self, text):
        await self.press_keys("end", "ctrl+u", *text, "enter")

    async def select_item(self, label):
        """Move the cursor to the first item whose label contains `label`, and press Enter."""
        await self.press_keys("home")
        screen = self.app.screen
        for _ in range(100):
            if (item := screen.menu.highlighted_item) and label in item.label:
                return await self.press_keys("enter")
            screen.action_move_by_key("down")
        raise AssertionError(f"no menu item contains label={label!r}:\n{self.screen_text}")

    async def click_text(self, text, times=1):
        await self.wait_until(lambda: text in self.screen_text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)
        await self.wait_for_idle()


def create_app(session=None, **options):
    return LychgateApp((lambda: GameScreen(session, **options)) if session else TitleScreen)


@asynccontextmanager
async def run_app(session=None, size=(80, 24), **options):
    app = create_app(session, **options)
    async with app.run_test(size=size) as pilot:
        driver = AppDriver(pilot)
        await driver.wait_for_idle()
        yield driver
    if app.unhandled_error:
        raise app.unhandled_error


def build_party(member_count, rules="dread"):
    party = load_party(f"watch-{rules}")
    while len(party.members) < member_count:
        names = [member.name for member in party.members]
        random_source = SeededRandomSource(str(len(names)))
        party.members.append(generate_recruit(party.rule_set, random_source, names))
    return party


def start_session(scenario="ghoul-vigil", party=None, **options):
    party = party or load_party("watch-dread")
    return Session.start_new(
        load_scenario(scenario), party, SaveStore.create_new("game"), seed=3, **options
    )


def format_fight_scenes(foe_count, fight_keys=""):
    """Return a scenario body that starts with a fight against weak, durable foes."""
    return f"""
[[foe]]
id = "husk"
name = "the husk"
dread = {{ fighting = "d4", damage = "1d4", vigor = "d12", armor = 8 }}
sanity = {{ hit_dice = 12, damage = "1d2" }}

[[scene]]
id = "barn"
text = "The straw stands up."
[scene.fight]
foes = ["husk:{foe_count}"]
won = "out"
fled = "out"
lost = "out"
{fight_keys}

[[scene]]
id = "out"
text = "You are outside."
ending = {{ outcome = "survived" }}
"""


def write_story(directory, scenes, title="A test"):
    path = directory / "story.toml"
    path.write_text(f'[scenario]\ntitle = "{title}"\n{scenes}', encoding="utf-8")
    return path
