"""`lychgate proof`: all of a scenario's prose, in reading order, as Markdown with word counts."""
