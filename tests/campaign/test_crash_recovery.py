"""Kills a playing subprocess after a random delay, and checks that its save lost no answer.

LYCHGATE_KILLS sets the number of kills.
"""

import os
import random
import subprocess
import sys
import time

from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from support import endless_game


def test_killed_game_resumes_identically_to_uninterrupted_game():
    delay_random = random.Random(1)
    reference = endless_game.start_campaign(None)
    chapters = {}
    for _ in range(int(os.environ.get("LYCHGATE_KILLS", "8"))):
        with subprocess.Popen(
            [sys.executable, endless_game.__file__], stdout=subprocess.PIPE
        ) as process:
            output = process.stdout.readline()
            time.sleep(delay_random.uniform(0, 0.04))
            process.kill()
            output += process.stdout.read()
        acknowledged = tuple(map(int, output.split(b"\n")[-2].split()))

        session = Session.from_save(SaveStore(endless_game.SAVE_NAME))
        session.close()
        assert session.take_notices() == []
        assert endless_game.get_progress(session) >= acknowledged
        while (before := endless_game.get_progress(reference)) < endless_game.get_progress(session):
            endless_game.advance_session(reference, reference.scenario)
            assert endless_game.get_progress(reference) > before, (
                f"progress={before} did not increase"
            )
            chapters[reference.state.chapter] = reference.journal
        assert (session.state, session.journal) == (reference.state, reference.journal)
    assert session.list_chapters() == list(chapters.values())
