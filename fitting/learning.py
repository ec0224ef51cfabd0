"""The parts of an actor-critic method: the policy gradient, the critic and the optimiser."""

import numpy as np

from rummylab.playouts.state import CRITIC_FEATURES, FEATURES, HEADS

#: The columns of a sample, which is one decision.
HAND, SEAT, HEAD, OPTIONS, CHOSEN = range(5)
#: As in TD(λ): the weight of what really followed, against the critic's estimate of it.
LAMBDA = 0.75


def random_weights(rng, *shape):
    return rng.normal(0, 0.15, shape).astype(np.float32)


class Soap:
    """The SOAP optimiser: Adam, in the eigenbasis of the gradients' covariance.

    Many features are correlated, which makes plain Adam slow.
    """

    def __init__(self, weights):
        self.weights, self.steps = weights.reshape(*weights.shape[:2], -1), 0
        self.momentum, self.variance = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self.rows = self.columns = 0

    def update(self, gradient, learning_rate):
        gradient = gradient.reshape(self.weights.shape)
        self.rows = 0.995 * self.rows + gradient @ gradient.mT
        self.columns = 0.995 * self.columns + gradient.mT @ gradient
        if self.steps % 50 == 0 or self.steps < 20:
            self.left, self.right = np.linalg.eigh(self.rows)[1], np.linalg.eigh(self.columns)[1]
        self.steps += 1
        self.momentum += 0.1 * (gradient - self.momentum)
        self.variance += 0.02 * ((self.left.mT @ gradient @ self.right) ** 2 - self.variance)
        size = np.sqrt(self.variance / (1 - 0.98**self.steps))
        size += (
            0.03 * size.mean(axis=(1, 2), keepdims=True) + 1e-12
        )  # damping, for axes with no signal
        step = self.left.mT @ self.momentum @ self.right / size
        self.weights += learning_rate * (self.left @ step @ self.right.mT - 0.003 * self.weights)


class PolicyHead:
    """One head's decisions in a batch, and the chances that its net gave their options."""

    def __init__(self, nets, head, samples, about, options):
        self.rows = np.flatnonzero(samples[:, HEAD] == head)
        self.head, self.counts, self.about = head, samples[self.rows, OPTIONS], about[self.rows]
        self.features = options[np.repeat(samples[:, HEAD] == head, samples[:, OPTIONS])]
        self.firsts = np.cumsum(self.counts) - self.counts
        self.chosen = self.firsts + samples[self.rows, CHOSEN]
        from_decision, from_option, self.from_hidden, direct = (each[head] for each in nets)
        self.units = self.features @ from_option
        self.units += self.spread(self.about @ from_decision)
        np.maximum(self.units, 0, out=self.units)
        scores = self.units @ self.from_hidden + self.features @ direct
        scores -= self.spread(np.maximum.reduceat(scores, self.firsts))
        self.log_chances = scores - self.spread(np.log(self.summed(np.exp(scores))))
        self.chances = np.exp(self.log_chances)

    def spread(self, by_decision):
        return np.repeat(by_decision, self.counts, axis=0)

    def summed(self, by_option):
        return np.add.reduceat(by_option, self.firsts)

    def likeliest_features(self):
        """The features of the likeliest option, or in a yes or no, those of the yes."""
        numbers = np.arange(len(self.log_chances)) * (
            self.log_chances == self.spread(np.maximum.reduceat(self.log_chances, self.firsts))
        )
        rows = np.maximum.reduceat(numbers, self.firsts)
        rows[(rows == self.firsts) & ~self.features[rows].any(axis=1)] += 1
        return self.features[rows].clip(-4, 4)

    def add_gradients(self, gradients, advantage, entropy_bonus):
        """The policy gradient, weighted by each choice's advantage, plus the entropy's."""
        advantage = advantage[self.rows]
        by_score = -self.chances
        by_score[self.chosen] += 1
        by_score *= self.spread(advantage)
        by_entropy = self.spread(self.summed(self.chances * self.log_chances)) - self.log_chances
        by_score += entropy_bonus * self.chances * by_entropy
        back = (self.units > 0) * by_score[:, None]
        gradients[0][self.head] = self.spread(self.about).T @ back * self.from_hidden
        gradients[1][self.head] = self.features.T @ back * self.from_hidden
        gradients[2][self.head], gradients[3][self.head] = (
            by_score @ self.units,
            by_score @ self.features,
        )


class Critic:
    """What a decision is expected to earn. Unlike the policy, it is told how the rivals stand."""

    def __init__(self, rng):
        self.first = random_weights(rng, HEADS, 2 * FEATURES + 3 * CRITIC_FEATURES, 48)
        self.last = np.zeros((HEADS, 48), np.float32)
        self.optimisers = Soap(self.first), Soap(self.last)

    def advantages(self, heads, samples, critic_features, reward):
        by_seat = critic_features.transpose(1, 0, 2).copy()
        rivals = np.hstack([by_seat[0], by_seat.max(axis=0), by_seat.sum(axis=0) / 3])
        inputs = [
            np.hstack([each.about, each.likeliest_features(), rivals[each.rows]]) for each in heads
        ]
        units = [np.maximum(x @ self.first[h.head], 0) for h, x in zip(heads, inputs, strict=True)]
        value = np.zeros_like(reward)
        for each, active in zip(heads, units, strict=True):
            value[each.rows] = active @ self.last[each.head]
        error = _lambda_returns(samples, value, reward) - value
        gradients = np.zeros_like(self.first), np.zeros_like(self.last)
        for each, features, active in zip(heads, inputs, units, strict=True):
            wrong = error[each.rows]
            gradients[0][each.head] = (
                features.T @ ((active > 0) * wrong[:, None]) * self.last[each.head]
            )
            gradients[1][each.head] = wrong @ active
        for optimiser, gradient in zip(self.optimisers, gradients, strict=True):
            optimiser.update(gradient, 0.004)
        return error


def _lambda_returns(samples, value, reward):
    """Each decision's λ-return, working back from its seat's last one in the hand."""
    order = np.lexsort((samples[:, SEAT], samples[:, HAND]))
    player = samples[order, HAND] * 8 + samples[order, SEAT]
    now = np.flatnonzero(np.append(player[1:] != player[:-1], True))
    earned = reward.copy()
    while len(now):
        now = now[(now > 0) & (player[now - 1] == player[now])] - 1
        later = order[now + 1]
        earned[order[now]] = LAMBDA * earned[later] + (1 - LAMBDA) * value[later]
    return earned
