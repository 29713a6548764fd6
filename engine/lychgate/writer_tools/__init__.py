"""Tools for writers: the checker, scripted playthroughs and starter templates."""
