"""The rule sets that tests are parametrized over.

A test of a rule set's contract (conformance, narration, agreement of the interpreters, bundled
playthroughs) uses the registry's `RULE_SETS`. A test of the engine, the CLI or the app uses
`SAMPLE_RULE_SETS`, so that its cost does not grow with the registry.
"""

# One that requests no decisions and one that does.
SAMPLE_RULE_SETS = ("sanity", "dread")
