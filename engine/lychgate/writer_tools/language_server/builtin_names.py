"""Descriptions of the expression language's own names, for completion and hover."""

from lychgate.party.queries import CHARACTER_QUERIES
from lychgate.scenario.model import BURIED, CAMPAIGN, LEADER, PARTY

_MEMBER_QUERY_DESCRIPTIONS = {
    "present": "Whether they are with the party.",
    "able": "Whether they can act.",
    "dead": "Whether they are dead.",
    "fled": "Whether they have fled or quit.",
    "hurt": "Whether they are injured.",
    "retainer": "Whether they are a retainer.",
    "failed": "Whether they failed against the last horror.",
    "response": "Their response to the last horror, as a word.",
    "scarred": "scarred() or scarred('fear'): whether they have a scar.",
    "deranged": "deranged() or deranged('name'): whether they have a derangement.",
    "composure": "Their composure, from 0 to 100.",
    "health": "Their health, from 0 to 100.",
    "skilled": "skilled('skill'): whether they have the skill.",
    "trait": "trait('wits'): their rating, from -2 to 3, where 0 is ordinary.",
    "triggered": "triggered() or triggered('theme'): whether they have a trigger.",
    "depth": "depth('theme'): the depth of that trigger, from 0 to 3.",
    "cause": "cause('theme'): what left that trigger. With no theme, their deepest.",
    "place": "place('theme'): where they got that trigger. With no theme, their deepest.",
    "faced": "faced() or faced('theme'): whether they have ever faced a trigger down.",
    "theme": "The theme of their deepest trigger, or ''.",
    "hardened": "Whether they are hardened.",
    "can_train": "Whether they have earned an advance that they have not taken.",
    "background": "Their background, in a sentence or two.",
    "want": "What they want, such as 'to be forgiven'.",
    "voice": "How they speak, as a word.",
    "bond": "bond('role'): their bond with whoever has that role, from -3 to 3.",
    "closest": "The name of whoever they have the strongest bond with, or ''.",
    "grudge": "The latest thing that they hold against someone, or ''.",
    "grudge_against": "The name of whoever that grudge is against, or ''.",
    "fate": "'dead', 'mad', 'coma' or 'quit' if they are gone for good, or else ''.",
    "lost_at": "The place where they were lost for good, or ''.",
    "name": "Their name.",
    "verb": "verb('is', 'are'): the form that agrees with their pronoun.",
}

# By occurrence kind, then by name.
BUILTIN_DESCRIPTIONS: dict[str, dict[str, str]] = {
    "identifier": {
        LEADER: "The member who leads the party.",
        BURIED: "The last member to die in an earlier run.",
        PARTY: "The whole party, as in party.size.",
        CAMPAIGN: "The campaign being played, as in campaign.night.",
        "true": "The condition that always holds.",
        "false": "The condition that never holds.",
    },
    "function": {
        "visits": "visits('scene'): how many times the scene has been entered in this run.",
        "has": "has('item'): whether the party has the item.",
        "count": "count('item'): how many of the item the party has.",
        "chosen": "chosen('id') or chosen('scene', 'id'): whether the choice has been taken.",
        "ended": "ended('scenario') or ended('scenario', 'scene'): whether an earlier run ended.",
        "recall": "recall('scenario', 'name', default): the value that an earlier run kept.",
        "roll": "roll('2d6'): the total of the dice. Only in a set step.",
        "min": "min(a, b): the smaller number.",
        "max": "max(a, b): the larger number.",
    },
    "party query": {
        "size": "How many members are present.",
        "lost": "How many members set out, and are not present now.",
        "gold": "The party's gold.",
        "buried": "How many members died in earlier runs.",
        "composure": "The mean composure of those present, from 0 to 100.",
        "skilled": "skilled('skill'): whether someone present has the skill.",
        "triggered": "triggered() or triggered('theme'): whether someone present has a trigger.",
        "hardened": "Whether someone present is hardened.",
    },
    "campaign query": {
        "night": "The night being played, from 1; between nights, the last; outside a campaign, 0.",
        "nights": "How many nights the campaign has, its finale included.",
        "last": "The id of the last night that was finished, or ''.",
        "outcome": "The outcome of that night, or ''.",
        "victories": "How many nights have ended in victory.",
        "defeats": "How many nights have ended in defeat.",
    },
    "member query": {
        name: _MEMBER_QUERY_DESCRIPTIONS.get(name, f'Their pronoun, in the form of "{name}".')
        for name in CHARACTER_QUERIES
    },
}
