"""A script that plays a seeded campaign until killed, for the crash recovery test.

After each saved answer it prints `get_progress`, a tuple that strictly increases.
"""

import random

from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.scenario.loader import load_scenario

SAVE_NAME = "endless"


def start_campaign(save):
    return Session.start_new(load_scenario("ghoul-vigil"), load_party("watch-dread"), save, seed=1)


def get_progress(session):
    checkpoint = session.game.checkpoint
    stage = ("run", "ended", "downtime", "ready").index(session.stage)
    return session.state.chapter, stage, checkpoint.entry_count, len(checkpoint.recorded_answers)


def advance_session(session, scenario):
    if session.stage == "ended":
        session.begin_downtime()
    elif session.stage == "ready":
        session.begin_run(scenario)
    else:
        options = session.prompt.list_open_options()[: 1 if session.stage == "downtime" else 2]
        session.submit_answer(random.Random(str(get_progress(session))).choice(options).key)


if __name__ == "__main__":
    save = SaveStore(SAVE_NAME)
    session = (
        Session.from_save(save)
        if save.exists()
        else start_campaign(SaveStore.create_new(SAVE_NAME))
    )
    scenario = load_scenario("ghoul-vigil")
    while True:
        print(*get_progress(session), flush=True)
        advance_session(session, scenario)
