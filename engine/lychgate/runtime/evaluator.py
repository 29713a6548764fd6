"""Evaluates a scenario's expressions, roles and text templates against the current run.

The interpreter creates one `ExpressionEvaluator` for each step, and passes it to `steps` and
`checks`.
"""

from lychgate.party.model import UNASSIGNED_CHARACTER
from lychgate.party.queries import (
    CHARACTER_QUERIES,
    compute_mean_composure,
    get_present_composure,
    is_lost,
    is_true_and_present,
)
from lychgate.rules.character import Character
from lychgate.rules.combat.story import ApplyFoeEffect
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.paragraph_builder import EvaluatedSpan, build_paragraph, continue_paragraph
from lychgate.scenario.expressions import nodes
from lychgate.scenario.model import (
    BURIED,
    LEADER,
    PARTY,
    RANDOM,
    Choice,
    MemberLoop,
    Paragraph,
    Passage,
    Span,
    Step,
    Text,
)

_NAME_QUERIES = ("name", "closest", "grudge_against")


class ExpressionEvaluator:
    apply_foe_effect: ApplyFoeEffect  # set while a fight's action runs

    def __init__(self, context: InteractiveContext) -> None:
        self.context = context
        self.party = context.state.party
        self.run = context.state.run
        self.current_step: Step | None = None  # the latest step to start
        self._taken_key_sets: dict[str, set[str]] = {}
        self._loop_members: dict[str, Character] = {}  # by role, while its loop is being emitted

    def on_unassigned_role(self, role: str, paragraph: Paragraph | None) -> None:
        """Observer hook: `role` is used before it is picked, in `paragraph` or else as a `who`.

        A condition may test an unassigned role, so conditions do not call this.
        """

    def on_fight_action(self, written_id: str, action: Choice, has_left: bool) -> None:
        """Observer hook: a member has taken `action`, in a fight of the scene `written_id`."""

    def is_unassigned(self, role: str) -> bool:
        return not (
            role in self.run.roles or role in (LEADER, BURIED) or role in self._loop_members
        )

    def is_choice_taken(self, written_id: str, key: str) -> bool:
        """Look `key` up in a cached set, so that a menu takes time linear in its size."""
        keys = self.run.taken_choices.get(written_id, ())
        key_set = self._taken_key_sets.get(written_id)
        if key_set is None or len(key_set) != len(keys):
            key_set = self._taken_key_sets[written_id] = set(keys)
        return key in key_set

    def record_choice(self, written_id: str, choice: Choice) -> None:
        """Mark `choice` as taken, if `once` or `chosen` can depend on that."""
        if (choice.once or choice.has_id) and not self.is_choice_taken(written_id, choice.key):
            self.run.taken_choices.setdefault(written_id, []).append(choice.key)

    def resolve_role(self, role: str) -> Character:
        if role in self._loop_members:
            return self._loop_members[role]
        if role == LEADER:
            return self.party.leader
        if role == BURIED:
            return next(reversed(self.party.list_buried()), UNASSIGNED_CHARACTER)
        return self.party.find_member(self.run.roles.get(role)) or UNASSIGNED_CHARACTER

    def resolve_targets(
        self, who: str, candidates: list[Character] | None = None
    ) -> list[Character]:
        """Return the members that `who` selects from `candidates` (default: those present)."""
        candidates = self.party.list_present() if candidates is None else candidates
        if who == PARTY or not candidates:
            return candidates
        if who == RANDOM:
            weights = [member.target_weight for member in candidates]
            return [candidates[self.context.random_source.draw_weighted_index(weights)]]
        if self.is_unassigned(who):
            self.on_unassigned_role(who, None)
        holder = self.resolve_role(who)
        return [member for member in candidates if member is holder]

    def evaluate_condition(self, condition: nodes.Expression | None) -> bool:
        return condition is None or bool(self.evaluate_expression(condition))

    def evaluate_expression(self, expression: nodes.Expression) -> nodes.Value:
        return nodes.evaluate_expression(expression, self._evaluate_leaf)

    def _evaluate_leaf(self, leaf: nodes.Expression) -> nodes.Value:
        match leaf:
            case nodes.Variable(name):
                return self.run.variables[name]
            case nodes.Roll(dice):
                return self.context.get_player_dice(None, "the story").roll_dice(dice)
            case nodes.MemberQuery(role, name, arguments):
                return self._evaluate_member_query(role, name, arguments)
            case nodes.StoryQuery("recall", (scenario_id, name), default) if default is not None:
                return self.party.recall_value(scenario_id, name, default)
        assert isinstance(leaf, nodes.StoryQuery)
        return self._evaluate_story_query(leaf.name, *leaf.arguments)

    def _evaluate_member_query(
        self, role: str, name: str, arguments: tuple[str, ...]
    ) -> nodes.Value:
        query = CHARACTER_QUERIES[name]
        values: tuple[object, ...] = arguments
        if query.argument_kind == "role":
            values = (self.resolve_role(arguments[0]).name,)
        elif query.argument_kind == "living":
            values = (self.party.get_living_names(),)
        result: nodes.Value = query.evaluate(self.resolve_role(role), *values)
        return result

    def _evaluate_story_query(self, name: str, *arguments: str) -> nodes.Value:
        match name:
            case "visits":
                return self.run.visits.get(arguments[0], 0)
            case "has":
                return arguments[0] in self.run.items
            case "count":
                return self.run.get_item_count(arguments[0])
            case "chosen":
                return self.is_choice_taken(*arguments)
            case "clock":
                return self.run.clocks.get(arguments[0], 0)
            case "ended":
                return self.party.has_ended(*arguments)
            case "party.size":
                return len(self.party.list_present())
            case "party.lost":
                return sum(map(is_lost, self.party.members))
            case "party.buried":
                return len(self.party.list_buried())
            case "party.skilled" | "party.triggered" | "party.hardened":
                query = name.removeprefix("party."), *arguments
                return any(is_true_and_present(member, *query) for member in self.party.members)
            case _ if name.startswith("campaign."):
                return self.party.evaluate_campaign_query(name.removeprefix("campaign."))
            case "party.composure":
                total = sum(map(get_present_composure, self.party.members))
                return int(compute_mean_composure(total, len(self.party.list_present())))
        return self.party.gold

    def render_paragraph(self, paragraph: Paragraph) -> JournalEntry:
        return build_paragraph(self._evaluate_span(span, paragraph) for span in paragraph)

    def _evaluate_span(self, span: Span, paragraph: Paragraph) -> EvaluatedSpan:
        content = span.content
        if isinstance(content, str):
            return EvaluatedSpan(content, span.emphasis)
        while isinstance(content, nodes.Conditional):
            content = (
                content.then if self.evaluate_condition(content.condition) else content.otherwise
            )
        if isinstance(content, nodes.MemberQuery) and self.is_unassigned(content.role):
            self.on_unassigned_role(content.role, paragraph)
        value = self.evaluate_expression(content)
        text = str(value).lower() if isinstance(value, bool) else str(value)
        is_member_name = isinstance(content, nodes.MemberQuery) and content.name in _NAME_QUERIES
        return EvaluatedSpan(text, span.emphasis, is_member_name)

    def emit_text(self, text: Text) -> None:
        """Append to the journal each passage of `text` whose condition is true."""
        self._emit_passages(text, None)

    def _emit_passages(self, text: Text, last_entry: JournalEntry | None) -> JournalEntry | None:
        """`last_entry` is the paragraph that `joins_previous` continues. Return the next such."""
        journal = self.context.journal
        for passage in text:
            if not self.evaluate_condition(passage.condition):
                continue
            if passage.is_pause:
                journal.append(JournalEntry("pause"))
                last_entry = None
                continue
            if passage.loop:
                last_entry = self._emit_loop(passage.loop, last_entry)
                continue
            for index, paragraph in enumerate(self._select_variant(passage)):
                if last_entry and passage.joins_previous and index == 0:
                    spans = (self._evaluate_span(span, paragraph) for span in paragraph)
                    continue_paragraph(last_entry, spans, "\n" if passage.keeps_lines else " ")
                    last_entry.keeps_lines |= passage.keeps_lines
                elif (entry := self.render_paragraph(paragraph)).text.strip():
                    entry.style, entry.keeps_lines = passage.style, passage.keeps_lines
                    journal.append(entry)
                    last_entry = entry
        return last_entry

    def _emit_loop(self, loop: MemberLoop, last_entry: JournalEntry | None) -> JournalEntry | None:
        try:
            for member in self.party.list_group(loop.group):
                self._loop_members[loop.role] = member
                last_entry = self._emit_passages(loop.text, last_entry)
        finally:
            self._loop_members.pop(loop.role, None)
        return last_entry

    def _select_variant(self, passage: Passage) -> tuple[Paragraph, ...]:
        variants, narrator, key = passage.variants, self.context.narrator, f"text {passage.key}"
        if not passage.variation:
            return variants[0]
        if passage.variation == "shuffle":
            return variants[narrator.draw_variant_index(key, len(variants))]
        use_count = narrator.record_use(key)
        if passage.variation == "once" and use_count >= len(variants):
            return ()
        if passage.variation == "sequence":
            return variants[min(use_count, len(variants) - 1)]
        return variants[use_count % len(variants)]
