"""Old-school Sanity's rules request no decision of their own."""

DECISION_TYPES = ()
