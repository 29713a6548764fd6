"""One generated story, written both as a Lychgate scenario and in ink.

Each scene has 100 words and 2 or 3 choices that jump 1 to 11 scenes on. Some choices are guarded
by variables and some change them. Every fourth scene has a horror for the whole party; in ink,
that is a roll and a loss of sanity for each of four members.

With `--extended`, each scene also has a joined sequence and a conditional passage. Scenes take
turns to have a nested menu, a group of steps with an item count and a `chosen` guard, or an outcome
written in place.

    python benchmarks/story.py DIRECTORY [--scenes 300] [--seed 1] [--extended]
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from random import Random

WORDS_PER_SCENE = 100
MAX_JUMP = 11
VARIABLES = ("candles", "clues", "noise", "trust", "salt", "hours")
FEARS = ("nausea", "terror", "regret", "trauma")
MEMBER_COUNT = 4
FORMS = ("nested", "group", "outcome")
VOCABULARY = """
    the a cold wet door stair lamp under behind slowly breath stone water nobody waits turns
    opens black old bell rope window field smoke hand voice again almost never something floor
    """.split()  # noqa: SIM905


@dataclass
class Choice:
    text: str
    target: int
    guard: str = ""
    incremented_variable: str = ""  # a variable name, or ""


@dataclass
class Scene:
    text: str
    choices: list[Choice]
    fear: str = ""
    severity: int = 0
    form: str = ""  # one of FORMS in an extended story


def generate_story(scene_count: int = 300, seed: int = 1, extended: bool = False) -> list[Scene]:
    """The last scene is the ending. Every scene is reachable and has an unguarded choice."""
    random = Random(seed)
    story: list[Scene] = []
    reached: set[int] = set()
    for scene_index in range(scene_count - 1):
        choices = [
            _generate_choice(random, scene_index, scene_count, choice_index)
            for choice_index in range(random.randint(2, 3))
        ]
        if scene_index + 1 not in reached | {choice.target for choice in choices}:
            choices[0].target = scene_index + 1
        reached.update(choice.target for choice in choices)
        story.append(Scene(_generate_text(random), choices))
        story[-1].form = FORMS[scene_index % len(FORMS)] if extended else ""
        if scene_index % 4 == 3:
            story[-1].fear, story[-1].severity = random.choice(FEARS), random.randint(1, 3)
    return [*story, Scene(_generate_text(random), [])]


def _generate_choice(
    random: Random, scene_index: int, scene_count: int, choice_index: int
) -> Choice:
    text = f"{('Try', 'Follow', 'Leave')[choice_index]} {' '.join(random.choices(VOCABULARY, k=4))}"
    choice = Choice(text, min(scene_index + random.randint(1, MAX_JUMP), scene_count - 1))
    if choice_index and random.random() < 0.3:
        choice.guard = f"{random.choice(VARIABLES)} {random.choice('<>')} {random.randint(1, 3)}"
    if random.random() < 0.3:
        choice.incremented_variable = random.choice(VARIABLES)
    return choice


def _generate_text(random: Random) -> str:
    sentences = (random.choices(VOCABULARY, k=10) for _ in range(WORDS_PER_SCENE // 10))
    return " ".join(" ".join(words).capitalize() + "." for words in sentences)


def format_toml(story: list[Scene]) -> str:
    lines = ["[scenario]", 'title = "A generated story"', "", "[vars]"]
    lines += [f"{name} = 0" for name in VARIABLES]
    for scene_index, scene in enumerate(story):
        if scene.fear:
            lines += ["", "[[horror]]", f'id = "h{scene_index}"', f'name = "Horror {scene_index}"']
            lines += [f'fear = "{scene.fear}"', f"severity = {scene.severity}"]
        lines += ["", "[[scene]]", f'id = "s{scene_index}"', *_format_toml_body(scene, scene_index)]
        for choice_index in range(len(scene.choices)):
            lines += _format_toml_choice(scene, scene_index, choice_index)
    return "\n".join([*lines, 'ending = { outcome = "survived" }', ""])


def _format_toml_body(scene: Scene, scene_index: int) -> list[str]:
    text = f'"""\n{scene.text}\n"""'
    if scene.form:
        sequence = '{ join = true, sequence = ["It knocks.", "It knocks again."] }'
        conditional = '{ if = "noise > 1", say = "You hear him.", else = "You wait." }'
        text = f"[{text}, {sequence}, {conditional}]"
    steps = [f'{{ horror = "h{scene_index}" }}'] if scene.fear else []
    if scene.form == "group":
        steps.append(
            '{ if = "trust > 0", do = [{ give = "coin", count = 2 }, { set = "trust -= 1" }], '
            'else = [{ take = "coin", count = 1 }] }'
        )
    return [f"text = {text}", *([f"do = [{', '.join(steps)}]"] if steps else [])]


def _format_toml_choice(scene: Scene, scene_index: int, choice_index: int) -> list[str]:
    choice, form = scene.choices[choice_index], (scene.form, choice_index)
    lines = ["", "[[scene.choice]]", f'text = "{choice.text}"']
    if form == ("group", 1):
        lines.append(f"if = \"not chosen('s{scene_index - 1}', 'ask')\"")
    elif choice.guard:
        lines.append(f'if = "{choice.guard}"')
    if choice.incremented_variable:
        lines.append(f'do = [{{ set = "{choice.incremented_variable} += 1" }}]')
    target = f'"s{choice.target}"'
    if form == ("outcome", 0):
        target = f'{{ say = "It gives.", do = [{{ set = "noise += 1" }}], goto = {target} }}'
    lines.append(f"goto = {target}")
    if form == ("nested", 0):
        lines += ['id = "ask"', 'reply = "She looks away."']
        lines += ["", "[[scene.choice.choice]]", 'text = "Press her"']
        lines += ['do = [{ set = "trust += 1" }]', "", "[[scene.choice.choice]]"]
        lines += ['text = "Pay her"', "if = \"count('coin') > 1\""]
    return lines


def format_ink(story: list[Scene]) -> str:
    lines = [f"VAR {name} = 0" for name in VARIABLES]
    lines += ["VAR coin = 0"] if story[0].form else []
    lines += [f"VAR sanity{member} = 60" for member in range(MEMBER_COUNT)]
    lines += ["-> s0", "", "=== function horror(severity) ==="]
    for member in range(MEMBER_COUNT):
        lines.append(f"{{ RANDOM(1, 100) > sanity{member}:")
        lines += [f"  ~ sanity{member} -= RANDOM(1, 2 + 2 * severity)", "}"]
    for scene_index, scene in enumerate(story):
        lines += ["", f"=== s{scene_index} ===", scene.text]
        if scene.form:
            lines += ["<> {It knocks.|It knocks again.}", "{noise > 1:You hear him.|You wait.}"]
        if scene.fear:
            lines.append(f"~ horror({scene.severity})")
        if scene.form == "group":
            lines += ["{ trust > 0:", "  ~ coin += 2", "  ~ trust -= 1"]
            lines += ["- else:", "  ~ coin = MAX(0, coin - 1)", "}"]
        for choice_index in range(len(scene.choices)):
            lines += _format_ink_choice(scene, scene_index, choice_index)
    return "\n".join([*lines, "-> END", ""])


def _format_ink_choice(scene: Scene, scene_index: int, choice_index: int) -> list[str]:
    choice, form = scene.choices[choice_index], (scene.form, choice_index)
    guard = f"not s{scene_index - 1}.ask" if form == ("group", 1) else choice.guard
    prefix = "(ask) " if form == ("nested", 0) else f"{{{guard}}} " if guard else ""
    lines = [f"+ {prefix}[{choice.text}]"]
    if choice.incremented_variable:
        lines.append(f"  ~ {choice.incremented_variable} += 1")
    if form == ("outcome", 0):
        lines += ["  It gives.", "  ~ noise += 1"]
    if form == ("nested", 0):
        lines += ["  She looks away.", "  ++ [Press her]", "    ~ trust += 1"]
        lines += ["  ++ {coin > 1} [Pay her]", "  --"]
    return [*lines, f"  -> s{choice.target}"]


def write_story(
    directory: Path, scene_count: int = 300, seed: int = 1, extended: bool = False
) -> tuple[Path, Path]:
    """Write the story in both formats, and return the TOML path and the ink path."""
    story = generate_story(scene_count, seed, extended)
    directory.mkdir(parents=True, exist_ok=True)
    toml, ink = directory / f"story-{scene_count}.toml", directory / f"story-{scene_count}.ink"
    toml.write_text(format_toml(story), encoding="utf-8")
    ink.write_text(format_ink(story), encoding="utf-8")
    return toml, ink


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write one story as both TOML and ink.")
    parser.add_argument("directory", type=Path)
    parser.add_argument("--scenes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--extended", action="store_true", help="add conversations and groups")
    args = parser.parse_args()
    print(*write_story(args.directory, args.scenes, args.seed, args.extended), sep="\n")
