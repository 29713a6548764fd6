"""The game's party screen."""

from support.app_driver import build_party, run_app, start_session


async def test_dead_member_is_listed_before_burial():
    session = start_session(party=build_party(4))
    session.game.edit_state(lambda state, _: setattr(state.party.members[1], "status", "dead"))
    session.apply_settings()
    async with run_app(session) as driver:
        await driver.press_keys("p", "end", "up")
        assert driver.screen_text.count("Those who are gone") == 2
        assert driver.screen_text.count(session.party.members[1].name) == 2
