"""The `RuleSet` interface and the types and rules that all rule sets share. It does no I/O."""
