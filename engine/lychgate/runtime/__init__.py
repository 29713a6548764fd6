"""The scalar interpreter: executes a `Scenario`, appends journal entries and stops at prompts.

Start with `interpreter` (story flow), `game` (checkpoints and undo) and `state` (the data).
"""
