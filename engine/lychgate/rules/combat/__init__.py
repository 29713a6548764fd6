"""Fights: the interface that a rule set implements, and the scalar turn scheduler.

- `interface`: `CombatRules`, whose rules each read and write one member or one foe.
- `state`: a fight's parameters, and what is saved between rounds.
- `shared_rules`: the rules that no rule set varies.
- `tactics`: advised orders and thresholds, on scalars and arrays alike.
- `scheduler`, `initiative`, `turns`, `roster`: the order in which rules are applied. Each has a
  mirror, `simulation/batch/combat_*.py`.
- `order_menu`, `foe_summary`: the prompts of a round, and the foes' state and intent.
"""

from lychgate.rules.combat.state import MAX_FOES, MAX_ROUNDS, CombatResult, CombatState, FoeState

__all__ = ["MAX_FOES", "MAX_ROUNDS", "CombatResult", "CombatState", "FoeState"]
