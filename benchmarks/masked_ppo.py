"""sb3-contrib's MaskablePPO learns Gin from the raw observation, with no change to the environment.

    uv run --with sb3-contrib python benchmarks/masked_ppo.py

It trains on one thread against `simple`, and is measured before and after on the same fresh deals.
"""

import argparse
import pickle
import time
from functools import partial

import torch
from gymnasium.wrappers import TransformReward
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import rummylab as rl
from rummylab.intervals import mean, proportion


def ppo(network, observation, mask):
    return network.predict(observation, action_masks=mask, deterministic=True)[0]


def measure(model, opponent, hands):
    env, ends = rl.envs.single("gin", opponent, strict=True), []
    for hand in range(hands):
        (seen, info), over = env.reset(seed=1_000_000 + hand), False
        while not over:
            seen, reward, over, _, info = env.step(ppo(model.policy, seen, info["action_mask"]))
        ends.append((reward, info["won"]))
    rewards, won = zip(*ends, strict=True)
    return f"{mean(rewards):.1f} points a hand, and wins {proportion(sum(won), hands):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=120_000)
    parser.add_argument("--hands", type=int, default=400, help="for each measurement")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # only to save time

    def in_fifties():
        return TransformReward(rl.envs.single("gin", strict=True), lambda points: points / 50)

    settings = {"n_steps": 64, "batch_size": 256, "n_epochs": 3, "learning_rate": 1e-3}
    model = MaskablePPO("MlpPolicy", make_vec_env(in_fifties, 32), gamma=1, seed=1, **settings)
    print("Untrained, against simple:", measure(model, "simple", options.hands), flush=True)
    start = time.process_time()
    model.learn(options.steps)
    print(f"{model.num_timesteps:,} steps in {time.process_time() - start:.0f} s")
    print("Trained, against simple:", measure(model, "simple", options.hands))

    bot = pickle.loads(pickle.dumps(rl.envs.bot(partial(ppo, model.policy))))
    print(rl.tournament(rl.variant("gin", hand_limit=1), [bot, "random"], matches=60, seed=2))


if __name__ == "__main__":
    main()
