"""Generates seeded random scenarios that are valid and together use every language feature.

Every run reaches an ending, unless `include_faults` adds dead ends and exceeded limits.
"""

from pathlib import Path
from random import Random

import tomli_w

from lychgate.rules.types import FEARS, TRAITS

ROLES = ("bearer", "scout")
ITEMS = ("key", "lamp")
ENDINGS = ("victory", "survived", "defeat")
HORROR_COUNT = 6
POOL_SCENE_COUNT = 3
THEMES = ("water", "fire")


def write_scenario(directory, seed, scene_count=10, include_faults=False, include_themes=False):
    path = Path(directory) / f"generated-{seed}.toml"
    text = generate_scenario_text(seed, scene_count, include_faults, include_themes)
    path.write_text(text, encoding="utf-8")
    return path


def generate_scenario_text(seed, scene_count=10, include_faults=False, include_themes=False):
    generator = _ScenarioGenerator(seed, scene_count, include_faults)
    document = generator.build_document()
    if include_themes:
        generator.add_themes(document)
    return tomli_w.dumps(document)


class _ScenarioGenerator:
    def __init__(self, seed, scene_count, include_faults):
        self.random = Random(seed)
        self.scene_count = scene_count
        self.include_faults = include_faults

    def choose_item(self, *items):
        return self.random.choice(items)

    def sample_keys(self, probability, **keys):
        """Keep each keyword with `probability`, removing a trailing underscore from its name."""
        return {
            key.rstrip("_"): value
            for key, value in keys.items()
            if self.random.random() < probability
        }

    def build_document(self):
        scenes = [self.build_scene(index) for index in range(self.scene_count)]
        scenes.insert(1, self.build_interview())
        # The loader refuses a role that is never picked, and an item that is never given.
        scenes[0]["do"][:0] = [
            {"pick": role, **self.sample_keys(0.3, if_="luck > 5")} for role in ROLES
        ]
        scenes[0] = {key: scenes[0][key] for key in ("id", "text", "do")} | {"goto": "interview"}
        scenes[2]["do"] += [{"give": item, "if": self.build_condition()} for item in ITEMS]
        return {
            "scenario": {"title": "A generated night", "keep": ["luck", "key"]}
            | self.sample_keys(0.6, wipe="aftermath"),
            "snippet": [{"id": "weather", "text": "Rain{', and wind' if lit}."}],
            "item": [{"id": "key", "name": "A key", "kind": "clue", "text": self.build_text()}],
            "vars": {"luck": 0, "noise": 2, "lit": True, "mood": "calm"},
            "horror": [self.build_horror(index) for index in range(HORROR_COUNT)],
            "clock": [self.build_clock("tide", True), self.build_clock("alarm", False)],
            "table": [{"id": "finds", "row": [self.build_table_row() for _ in range(3)]}],
            "scene": [*scenes, *self.build_auxiliary_scenes(), *self.build_endings()],
        }

    def add_themes(self, document):
        """Add themes, the steps that act on triggers and bonds, and a branch on their queries."""
        scenes = [scene for scene in document["scene"] if scene["id"][1:].isdigit()]
        choices = [choice for scene in scenes for choice in scene.get("choice", ())]
        for table in (*document["horror"], *scenes[1:], *choices):
            table.update(self.sample_keys(0.4, themes=[self.choose_item(*THEMES)]))
        scenes[0]["do"] += [
            {"trigger": self.choose_item(*THEMES), "who": who, "cause": "The well"}
            for who in (*ROLES, "random")
        ]
        steps = [
            {"bond": self.choose_item(-2, 2), "who": "scout", "with": "party", "over": "the lamp"},
            {"confront": self.choose_item(True, *THEMES), "who": "bearer"},
            {"care": self.choose_item(1, 2), "who": "scout"},
            {"train": "party"},
            {"if": "party.triggered('water') and scout.bond('leader') < 1", "set": "luck += 1"},
        ]
        for step in steps:
            self.choose_item(*scenes[1:4])["do"].append(step)

    def build_interview(self):
        """The scene that declares the choice ids for `chosen`."""
        nested_choices = [{"id": "press", "text": "Press"}, {"text": "Relent"}]
        choices = [{"id": "ask", "text": "Ask", "choice": nested_choices}, {"text": "Nod"}]
        return {"id": "interview", "then": "s1", "choice": choices}

    def build_text(self):
        passage = self.choose_item(
            {"lines": "Four for the coffin,\n    Three for the bell.", "style": "verse"},
            {"join": True, "sequence": ["It knocks.", "It knocks again."]},
            {"if": "lit", "say": "You see him.", "else": "You hear him."},
            {"use": "weather"},
            {"pause": True},
        )
        return ["The lamp gutters.", passage]

    def build_horror(self, index):
        return {
            "id": f"h{index}",
            "name": f"Horror {index}",
            "fear": self.choose_item(*FEARS),
            "severity": self.random.randint(1, 5),
            **self.sample_keys(
                0.25, weird=True, sudden=True, thing=self.choose_item("ghoul", "the-damp")
            ),
            **self.sample_keys(0.1, cosmic=True, sanity={"loss": "2d4"}, dread={"penalty": 2}),
        }

    def build_clock(self, name, is_running):
        events = [
            {
                "at": tick_count,
                "say": "It stirs.",
                "do": self.build_steps(is_nested=True),
                **self.build_optional_condition(),
            }
            for tick_count in (1, 3)
        ]
        return {
            "id": name,
            "name": name,
            "size": self.random.randint(3, 7),
            "event": events,
            **self.sample_keys(0.7, goto=self.choose_item(f"s{self.scene_count - 2}", "survived")),
            **({"runs": self.choose_item(True, self.build_condition())} if is_running else {}),
        }

    def build_table_row(self):
        draw_weight = self.sample_keys(0.4, weight=3, once=True, if_=self.build_condition())
        return {"say": "Something turns up.", "do": self.build_steps(is_nested=True), **draw_weight}

    def build_condition(self):
        role = self.choose_item("leader", *ROLES)
        query = self.choose_item("present", "able", "dead", "fled", "hurt", "retainer", "failed")
        simple = self.choose_item(
            f"luck {self.choose_item('<', '>', '>=', '==', '!=')} {self.choose_item(0, 1, 3)}",
            f"(noise * 3 - luck) % 4 <= {self.choose_item(0, 1, 2)}",
            "luck // 2 < (noise if lit else 1)",
            "lit",
            "mood == 'calm'",
            f"{role}.{query}",
            f"{role}.{query}",
            f"{role}.response == '{self.choose_item('freeze', 'fight', '')}'",
            f"{role}.scarred('{self.choose_item(*FEARS)}')",
            f"{role}.{self.choose_item('scarred()', 'deranged()')}",
            f"has('{self.choose_item(*ITEMS)}')",
            f"visits('s{self.random.randrange(self.scene_count)}') == {self.choose_item(0, 1)}",
            f"{self.choose_item('tide', 'alarm')} > {self.choose_item(0, 2)}",
            self.choose_item(
                "party.size > 3", "party.lost == 1", "party.gold > 100", "party.buried > 0"
            ),
            self.choose_item("ended('ghoul-vigil')", "buried.dead", "recall('past', 'x', true)"),
            self.choose_item("chosen('ask')", "chosen('interview', 'press')"),
            f"count('{self.choose_item(*ITEMS)}') > min(luck, 1)",
            self.choose_item(
                f"{role}.composure < 80", f"{role}.health < 100", "party.composure > 85"
            ),
            self.choose_item(
                f"{role}.skilled('notice')", "party.skilled('lore')", f"{role}.trait('wits') > 0"
            ),
        )
        if self.random.random() < 0.25:
            return f"not ({simple}) {self.choose_item('and', 'or')} ({self.build_condition()})"
        return simple

    def build_optional_condition(self):
        return self.sample_keys(0.3, if_=self.build_condition())

    def build_steps(self, is_nested=False):
        if self.random.random() < 0.15:
            group = {"if": self.build_condition(), "do": self.build_steps(is_nested)}
            return [group | self.sample_keys(0.5, else_=[self.build_step(is_nested)])]
        return [
            self.build_step(is_nested) | self.build_optional_condition()
            for _ in range(self.choose_item(1, 1, 2, 3))
        ]

    def build_step(self, is_nested):
        who, role = (
            self.choose_item("party", "party", "leader", "random", *ROLES),
            self.choose_item(*ROLES),
        )
        horror = {"horror": f"h{self.random.randrange(HORROR_COUNT)}", "who": who}
        change = self.choose_item(
            "luck += 1",
            "luck = roll('1d6') - noise",
            "noise = (noise * 2 + 1) % 7",
            "lit = not lit",
            "mood = 'wild' if lit else 'calm'",
            "party.gold -= roll('2d100')",
        )
        preference = self.choose_item(f"{role}.hurt", f"{role}.failed", f"not {role}.retainer")
        pick = self.sample_keys(
            0.5, ask="Who?", except_=self.choose_item("leader", *ROLES), prefer=preference
        )
        hardship = self.sample_keys(0.4, from_=self.choose_item("sickness", "poison", "exposure"))
        unrestricted_steps = [
            *[horror] * 4,
            *[{"set": change}] * 3,
            {"pick": role, **pick},
            {"harm": self.choose_item(1, 2, 3), "who": who, **hardship},
            {self.choose_item("heal", "calm"): self.choose_item(1, 2), "who": who},
            {
                self.choose_item("kill", "leave", "leave"): self.choose_item(
                    "leader", "random", *ROLES
                )
            },
            {"rejoin": who},
            {self.choose_item("give", "take"): self.choose_item(*ITEMS)},
            {
                self.choose_item("give", "take"): self.choose_item(*ITEMS),
                "count": self.choose_item(2, "max(luck, 1)"),
            },
            self.choose_item(
                {"rest": self.choose_item(1, 2)}, {"say": "{leader} waits for {scout}."}
            ),
        ]
        tick = {"tick": self.choose_item("tide", "alarm"), "by": self.choose_item(1, 2, 3, -1)}
        return self.choose_item(
            *unrestricted_steps, *([] if is_nested else [tick, tick, {"table": "finds"}])
        )

    def build_scene(self, index):
        scene = {"id": f"s{index}", "text": self.build_text(), "do": self.build_steps()}
        scene |= self.sample_keys(0.6, encounter=f"part {index // 3}")
        if self.random.random() < 0.4:
            return scene | self.build_exit(index)
        choices = [{"text": "Go on", **self.build_exit(index)}]
        if self.include_faults:
            choices[0] |= self.build_optional_condition()
        for choice_index in range(self.choose_item(1, 2, 3)):
            backward_exit = {"goto": f"s{self.random.randint(0, index)}", "once": True}
            choices.append(
                {"text": f"Try way {choice_index}", **self.build_optional_condition()}
                | self.sample_keys(
                    0.5,
                    do=self.build_steps(),
                    risk=self.choose_item("low", "high"),
                    reply="So be it.",
                )
                | self.choose_item(
                    self.build_exit(index),
                    self.build_exit(index),
                    backward_exit,
                    {"once": True},
                    self.build_conversation(index, choice_index),
                    {"once": True, "call": {"to": "aside"}},
                )
            )
        return scene | {"choice": choices}

    def build_conversation(self, index, choice_index):
        outcome = {"say": "No.", "do": self.build_steps()}
        test = {"trait": "presence", "success": self.choose_target(index), "failure": outcome}
        nested_choices = [
            {"text": f"Relent {choice_index}", "do": self.build_steps()},
            {"text": f"Insist {choice_index}", "test": test, **self.build_optional_condition()},
        ]
        parent_exit = self.sample_keys(0.5, goto=self.choose_later_scene(index))
        return {"once": True, "choice": nested_choices, **parent_exit}

    def choose_target(self, index):
        """Return a later scene's id, or an outcome written in place that leads to it."""
        scene_id = self.choose_later_scene(index)
        if self.random.random() < 0.2:
            return {"say": "So it goes.", "do": self.build_steps(), "goto": scene_id}
        return scene_id

    def choose_later_scene(self, index):
        target = index + self.choose_item(1, 1, 2, 3)
        return f"s{target}" if target < self.scene_count else self.choose_item(*ENDINGS)

    def build_exit(self, index):
        first, second, third = (self.choose_target(index) for _ in range(3))
        if self.include_faults and self.random.random() < 0.1:
            return self.choose_item({"return": True}, {"goto": "doubling"}, {"goto": "deeper"})
        who = self.choose_item("party", "each", "each", "random", "leader", *ROLES)
        test = {"trait": self.choose_item(*TRAITS), "who": who, "success": first, "failure": second}
        test |= self.sample_keys(
            0.4,
            skill="notice",
            modifier=self.choose_item(-1, "luck - 1"),
            pick=self.choose_item(*ROLES),
            raise_=third,
        )
        test |= self.sample_keys(0.5, difficulty=self.choose_item("easy", "hard", "incredible"))
        test |= {"need": self.choose_item("one", "half", "all")} if who == "each" else {}
        foes = self.choose_item(["ghoul"], ["grave-rat:party.size"], ["cultist:2", "night-hag"])
        fight = {
            "foes": foes,
            "won": first,
            "fled": second,
            "lost": self.choose_item(third, "defeat"),
        }
        effect = ("stun", "harm", "expose", "rout")[len(str((first, second, test))) % 4]
        foe_step = {"foe": foes[0].partition(":")[0], "effect": effect}
        fight["action"] = [{"text": "Throw the lamp", "once": True, "do": [foe_step]}]
        strikes = [{"round": 2, "horror": "h0"}]
        fight |= self.sample_keys(0.4, surprise=self.choose_item("party", "foes"), strikes=strikes)
        answers = [
            {"is": ["435", "four three five"], "to": first, "known": self.build_condition()},
            {"is": ["Ada"], "to": second, **self.sample_keys(0.7, known=self.build_condition())},
        ]
        return self.choose_item(
            {"goto": first},
            {"goto": [{"if": self.build_condition(), "to": first}, {"to": second}]},
            {"goto": [{"if": self.build_condition(), "to": first}, {"to": second}]},
            *[{"test": test}] * 3,
            {"fight": fight},
            {
                "input": {
                    "ask": "What do you say?",
                    "into": "mood",
                    "answers": answers,
                    "else": third,
                }
            },
            {"call": {"to": "aside", "then": first}},
            {"draw": {"tag": "omen", "then": first, **self.sample_keys(0.5, empty=second)}},
        )

    def build_auxiliary_scenes(self):
        scenes = [
            {"id": "aside", "do": self.build_steps(), "draw": {"tag": "omen", "then": "back"}},
            {"id": "back", "return": True},
            {"id": "aftermath", "do": self.build_steps(), "goto": "defeat"},
        ]
        for index in range(POOL_SCENE_COUNT):
            draw_weight = self.sample_keys(0.5, weight=2, once=True, if_=self.build_condition())
            scenes.append(
                {"id": f"omen{index}", "tags": ["omen"], "do": self.build_steps(), "return": True}
                | draw_weight
            )
        if self.include_faults:
            doubling = [{"set": "noise = noise * noise + 2"}]
            scenes.append(
                {"id": "doubling", "do": doubling, "choice": [_build_goto_choice("doubling")]}
            )
            deeper = {"text": "Down", "call": {"to": "deeper", "then": "defeat"}}
            scenes.append({"id": "deeper", "choice": [deeper]})
        return scenes

    def build_endings(self):
        return [
            {"id": end, "do": self.build_steps(), "ending": {"outcome": end}} for end in ENDINGS
        ]


def _build_goto_choice(scene):
    return {"text": "Again", "goto": scene}
