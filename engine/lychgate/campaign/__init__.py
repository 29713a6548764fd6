"""Campaigns: the play session, downtime between runs, history, party lookup and saves."""
