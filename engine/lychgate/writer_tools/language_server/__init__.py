"""The language server behind `lychgate lsp`.

`workspace` groups files into projects. Diagnostics come from the checker (`project_checker`, run by
`check_scheduler`). The other features read `symbol_index`, which is built on an error-tolerant scan
of the editor's own text, so they work on a file that does not parse.
"""
