"""Infers the grammatical number of an English noun phrase, for verb agreement in narration."""

import re
from functools import lru_cache


def _build_token_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SINGULAR_DETERMINERS = _build_token_set("a an one each every another")
_DETERMINERS = _SINGULAR_DETERMINERS | _build_token_set(
    "the these those some his her their your our"
)
_POSTMODIFIER_STARTS = _build_token_set(
    "of o' in on at from with without under beneath below above behind beyond within inside by "
    "among between upon to for that who which whose the a an"
)
_HONORIFICS = _build_token_set(
    "widow reverend rev doctor dr captain sergeant colonel lady lord sir mr mrs miss father "
    "mother brother sister saint st late"
)
_IRREGULAR_PLURALS = _build_token_set(
    "children brethren people folk mice lice geese teeth feet oxen cattle vermin police dead "
    "undead drowned damned fallen fungi cacti magi incubi succubi homunculi octopi larvae "
    "cherubim seraphim yetis onis"
)
_IRREGULAR_PLURAL_SUFFIXES = ("men", "folk", "children", "people", "mice")
_SINGULAR_SUFFIXES = ("ss", "us", "is", "'s")
_SINGULAR_EXCEPTIONS = _build_token_set(
    "omen specimen abdomen bitumen cyclops chaos cosmos rhinoceros canvas atlas gas lens "
    "thanatos hypnos hades mephistopheles judas"
)
# Without a determiner, a capitalized head is a personal name ("Silas") unless it is listed here.
_COMMON_FOE_PLURALS = _build_token_set(
    "rats bats wolves dogs hounds crows ravens spiders flies worms snakes ghouls ghosts zombies "
    "skeletons corpses cultists villagers soldiers guards bandits things ones shadows"
)
_COORDINATED_NAMES = re.compile(r"\band (?:the|an?|his|her|its|their) |^[A-Z]\w+ and [A-Z]\w+$")


@lru_cache(maxsize=1024)
def is_plural_name(name: str) -> bool:
    """Return whether `name` takes a plural verb: "the rats" does, "the swarm of rats" does not."""
    phrase = re.split(r"[,(:]", name.replace("’", "'"))[0]
    tokens = re.findall(r"[\w']+", phrase)
    determiner = tokens.pop(0).lower() if tokens and tokens[0].lower() in _DETERMINERS else ""
    if not tokens:
        return False
    if _COORDINATED_NAMES.search(phrase):
        return True
    if determiner in _SINGULAR_DETERMINERS:
        return False
    *modifiers, head = _strip_postmodifiers(tokens)
    noun = head.lower()
    if noun in _SINGULAR_EXCEPTIONS:
        return False
    if noun in _IRREGULAR_PLURALS or noun in _COMMON_FOE_PLURALS:
        return True
    has_honorific = any(token.lower() in _HONORIFICS for token in modifiers)
    if head[0].isupper() and (has_honorific or not determiner):
        return noun in ("men", "women")
    if noun.endswith(_IRREGULAR_PLURAL_SUFFIXES):
        return True
    return noun.endswith("s") and not noun.endswith(_SINGULAR_SUFFIXES)


def format_possessive(owner: str, thing: str) -> str:
    """Return "the ghoul's nails". A determiner of `thing` is dropped: "the deserter's rifle"."""
    determiner, _, rest = thing.partition(" ")
    if rest and determiner.lower() in _DETERMINERS | {"its", "both"}:
        thing = rest
    apostrophe = "'" if owner.endswith("s") and is_plural_name(owner) else "'s"
    return f"{owner}{apostrophe} {thing}"


def _strip_postmodifiers(tokens: list[str]) -> list[str]:
    """Return `tokens` up to and including the head noun."""
    for index, token in enumerate(tokens[1:], 1):
        if token.lower() in _POSTMODIFIER_STARTS:
            # "rats gnawing at the door": the head precedes the participle.
            has_participle = index > 1 and re.fullmatch(r"\w{3,}(ing|ed)", tokens[index - 1])
            return tokens[: index - 1 if has_participle else index]
    return tokens
