import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import winnable
import winnable.gym

NAMES = [name for name, spec in gymnasium.registry.items() if "winnable" in str(spec.entry_point)]


@pytest.mark.parametrize("name", NAMES)
def test_every_card_game_passes_the_check_and_tells_its_moves_apart(name):
    env = gymnasium.make(f"winnable.gym:{name}").unwrapped
    check_env(env)
    _, info = env.reset(seed=1)
    env.action_space.seed(1)
    for _ in range(40):
        assert len(set(env.view().legal_moves())) == info["action_mask"].sum()
        _, _, ended, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert not info["illegal"]
        if ended:
            break


def test_a_seed_is_the_deal_and_hidden_cards_stay_hidden():
    env = gymnasium.make("winnable.gym:Klondike-v0", draw=3)
    observation, _ = env.reset(seed=42)
    assert np.isin(observation, range(1, 53)).sum() == 7
    total = 0
    for move in winnable.solve(seed=42, draw=3).moves:
        (action,) = (number for number, legal in env.unwrapped.moves.items() if legal == move)
        _, reward, ended, _, info = env.step(action)
        total += reward
    assert (total, ended, info["won"]) == (52, True, True)
