"""Outcome tables: scalar rules, traced once per input and then applied to NumPy arrays.

No game rule is written here. `bit_layout` packs a character into an integer, `tracer` runs a rule
for every dice sequence, `table` caches the traces as rows, and `arrays` has the array containers.
The batch interpreter samples the rows; `exact_odds` follows all of their entries.

Example. In a rule set whose only harm is "hurt", two members start with health 3. Member 0 has a
rope and member 1 has none.

    def apply_fall(context, member):
        if not member.has_rope and context.random_source.roll_die(4) == 1:
            member.health -= 1
            context.record_metric(member, "hurt")

Member 1's packed state is initially just the member index. Bits for `health` are allocated as new
values appear. `has_rope` never changes, so it has no bits.

    health  dies  hurt  member index
      00     0     0       0001        initial state: code 0 is the initial value, 3
      01     0     1       0001        after one fall: code 1 is the first new value, 2
      10     0     1       0001        after two falls: code 2 is the second new value, 1

A state with no row is traced. The fields that the rule reads, in order of first read, form a path
in the table's decision tree, and the outcomes form the row at its leaf:

    has_rope == False
        health == 3   row 0: 1/4 (health = 2, hurt +1), 3/4 (no change)
        health == 2   row 1: 1/4 (health = 1, hurt +1), 3/4 (no change)
    has_rope == True  row 2: 1 (no change), for any health

To apply the rule to an array of states, mask each state to the bits that the rule reads (health,
and the member index because `has_rope` differs by member), look the key up in a hash index to get
its row, draw an entry, and compute `state & keep_mask | set_mask` for its outcome.

In a fight, an argument may be VARYING: each state then has its own, given as an id from `values`,
and the ids are part of the key. A rule's results have ids too, so they can be passed to the next.

A traceable rule changes one character, takes hashable arguments, has finitely many dice sequences,
and depends only on that character, its arguments, its dice and the decision policy.
"""
