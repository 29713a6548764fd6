"""Counts that any rule set or layer records with `RuleContext.record_metric`. None is a harm."""

CHECKS = "checks"  # a member rolls against a horror
CHECKS_SKIPPED = "checks_skipped"  # a member who can act is spared that roll
TRIGGERS_FIRED = "triggers_fired"  # a flashback, a balk or a worst moment, for one member
SHARED_METRICS = (CHECKS, CHECKS_SKIPPED, TRIGGERS_FIRED)
