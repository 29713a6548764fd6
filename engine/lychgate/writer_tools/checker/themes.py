"""Checker pass: reports misspelt themes in queries. The compiler reports those in `themes`."""

from lychgate.party.queries import CHARACTER_QUERIES
from lychgate.scenario.compiler.theme_compiler import check_theme_spelling
from lychgate.scenario.expressions.nodes import MemberQuery
from lychgate.writer_tools.checker.context import CheckContext


def find_misspelt_themes(context: CheckContext) -> None:
    uses = [
        (leaf.arguments, location)
        for leaf, location, _ in context.expression_leaves
        if type(leaf) is MemberQuery and CHARACTER_QUERIES[leaf.name].argument_kind == "theme"
    ]
    uses += [
        (leaf.arguments, location)
        for leaf, location in context.list_story_queries("party.triggered")
    ]
    for themes, location in uses:
        for theme in themes:
            check_theme_spelling(theme, location, context.compilation.symbols)
