"""The parts of an actor-critic method: the policy gradient, the critic and the optimiser."""

import numpy as np

from rummylab.playouts.policy.net import DARING, WAITING
from rummylab.playouts.state import FEATURES, HEADS, STAKES, SUMMARY

#: The columns of a sample, which is one decision.
HAND, SEAT, HEAD, OPTIONS, CHOSEN, EXIT_POINTS = range(6)
#: As in TD(λ): the weight of what really followed, against the critic's estimate of it.
LAMBDA = 0.75
#: The net's score for stopping, when that gains one unit of value.
SCORE_A_UNIT = 10
#: The weight of a log barrier on holding cards back, beside that of the entropy. With entropy
#: alone, a net that has learned to hold back never tries melding again, whatever the score.
LOG_BARRIER = 0.3
#: How many features tell the critic of the rivals' style.
STYLE_FEATURES = 3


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
        self.scores = scores = scores - self.spread(np.maximum.reduceat(scores, self.firsts))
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

    @property
    def stopping_gain(self):
        """Where the options are to play on and to stop, what the net expects stopping to gain."""
        return (self.scores[1::2] - self.scores[::2]) / SCORE_A_UNIT

    def add_policy_gradient(self, gradients, advantage, entropy_bonus):
        """Weighted by each choice's advantage, and with the gradient of the entropy added."""
        by_score = -self.chances
        by_score[self.chosen] += 1
        by_score *= self.spread(advantage[self.rows])
        by_entropy = self.spread(self.summed(self.chances * self.log_chances)) - self.log_chances
        by_entropy *= self.chances
        if self.head in (DARING, WAITING):
            by_entropy += LOG_BARRIER * (1 - 2 * self.chances)
        self._backpropagate(gradients, by_score + entropy_bonus * by_entropy)

    def add_regression_gradient(self, gradients, true_gain):
        """Least squares on what stopping would have gained, wherever the seat played on."""
        error = (true_gain[self.rows] - self.stopping_gain) * (self.chosen == self.firsts)
        self._backpropagate(gradients, (error[:, None] * np.float32([-1, 1])).ravel())

    def _backpropagate(self, gradients, by_score):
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
        self.first = random_weights(
            rng, HEADS, 2 * FEATURES + STAKES + 3 * SUMMARY + STYLE_FEATURES, 48
        )
        self.last = np.zeros((HEADS, 48), np.float32)
        self.optimisers = Soap(self.first), Soap(self.last)

    def advantages(self, heads, samples, summaries, styles, reward, stopped):
        by_seat = summaries.transpose(1, 0, 2).copy()
        rivals = np.hstack([by_seat[0], by_seat.max(axis=0), by_seat.sum(axis=0) / 3, styles])
        inputs = [
            np.hstack([each.about, each.likeliest_features(), rivals[each.rows]]) for each in heads
        ]
        units = [np.maximum(x @ self.first[h.head], 0) for h, x in zip(heads, inputs, strict=True)]
        value = np.zeros_like(reward)
        for each, active in zip(heads, units, strict=True):
            value[each.rows] = active @ self.last[each.head]
        error = returns(samples, value, reward, stopped, LAMBDA) - value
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


def returns(samples, value, reward, stopped, weight):
    """Each decision's λ-return, working back from its seat's last one in the hand.

    `stopped` is what stopping was worth, where the net would stop and the seat played on only to
    explore. Earlier decisions earn that, and not what followed, as in Watkins's Q(λ).
    """
    order = np.lexsort((samples[:, SEAT], samples[:, HAND]))
    player = samples[order, HAND] * 8 + samples[order, SEAT]
    now = np.flatnonzero(np.append(player[1:] != player[:-1], True))
    earned = reward.copy()
    while len(now):
        now = now[(now > 0) & (player[now - 1] == player[now])] - 1
        later = order[now + 1]
        usual = weight * earned[later] + (1 - weight) * value[later]
        earned[order[now]] = np.where(np.isnan(stopped[later]), usual, stopped[later])
    return earned
