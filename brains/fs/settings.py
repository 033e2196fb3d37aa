"""The settings of the Animat Brain. `PAPER` holds those in which the literal model differs."""

from typing import Any, Literal, Self

from pydantic import model_validator

from animarium.core.settings import BREEDING, Flat, Settings, setting

MAX_SYSTEMS = 64
GRADIENT, HEBBIAN = range(2)


class FsSettings(Settings):
    # The network at birth
    systems: int = setting(2, "Functional systems (FSs) in a random genome.", 1, MAX_SYSTEMS)
    max_systems: int = setting(8, "The most FSs in a genome or a brain.", 1, MAX_SYSTEMS)
    hidden: int = setting(16, "Hidden neurons in each actor and each predictor.", 1, 256)
    slope: float = setting(0.3, "b in equation 1a: lower makes the actors more decided.", 0.01, 100)
    first_weights: float = setting(0.15, "The standard deviation of a new FS's weights.", 0, 5)
    self_link: float = setting(
        100.0, "How much stronger than its other links a new FS's link to itself is.", 0.001, 1e6
    )
    input_share: float = setting(
        1.0, "The share of the inputs that a new FS perceives; below 1 it is specialised.", 0, 1
    )

    learning: bool = setting(True, "Learn during life. False switches off every kind of learning.")

    # Fine tuning
    fine_tuning: bool = setting(
        True, "The fine tuning mode: actors learn, by equation 4.", needs="learning"
    )
    rule: Literal["gradient", "hebbian"] = setting(
        "gradient",
        "Y in equation 4: the policy gradient, or the neuron's output as printed.",
        needs="fine_tuning",
    )
    actor_rate: float = setting(0.35, "alpha_A in equation 4.", 0, 10, needs="fine_tuning")
    actor_discount: float = setting(0.8, "gamma_A in equation 4.", 0, 1, needs="fine_tuning")
    trace_steps: int = setting(
        16, "How many past steps equations 4 and 5 reach.", 1, 1000, needs="learning"
    )
    deferred: bool = setting(
        True,
        "Make a step's changes by equation 4 when its trace ends, unless its choice was sure.",
        needs="fine_tuning",
    )
    baseline: float = setting(
        0.05,
        "The rate of a running mean of reward, which equation 4 subtracts.",
        0,
        1,
        needs="fine_tuning",
    )
    settling: float = setting(
        0.0001,
        "alpha_A is divided by 1 + this times the gains that the FS has predicted.",
        0,
        1,
        needs="fine_tuning",
    )
    damping: float = setting(
        0.5,
        "alpha_A is divided by 1 + this times the effect that a change would have.",
        0,
        100,
        needs="fine_tuning",
    )
    predictor_rate: float = setting(
        0.1, "The rate of the predictors' back-propagation.", 0, 10, needs="learning"
    )
    tolerance: float = setting(
        0.1,
        "A predictor learns from an error above this; a strong one is above 1 - this.",
        0,
        0.5,
        needs="learning",
    )

    # What an action earns in equation 4, besides reward
    relative: bool = setting(
        True, "Rewards count as shares of the greatest reward or cost.", needs="learning"
    )
    variety: float = setting(
        0.12,
        "An action that gains nothing earns this times -log of its chance.",
        0,
        10,
        needs="fine_tuning",
    )
    variety_steps: int = setting(
        10_000, "The age at which that has halved.", 1, 10**9, needs="variety"
    )
    surprise: float = setting(
        0.5,
        "An action earns this times the critic's surprise; with 0 there is no critic.",
        0,
        10,
        needs="fine_tuning",
    )
    critic_rate: float = setting(
        0.15, "How fast each of a critic's three parts learns.", 0, 0.5, needs="surprise"
    )
    critic_discount: float = setting(
        0.96,
        "To a critic, the worth of a reward that comes a step later.",
        0,
        0.999,
        needs="surprise",
    )
    critic_cells: int = setting(
        512, "Room for whole percepts in each FS's critic.", 1, 100_000, needs="surprise"
    )
    hope: float = setting(
        0.4, "To a critic, the worth of a situation not yet met.", 0, 100, needs="surprise"
    )

    # The extraordinary mode
    extraordinary: bool = setting(
        True, "The extraordinary mode: act on a strong mismatch.", needs="learning"
    )
    k1: float = setting(
        0.0,
        "K1 in equation 3a: what is left of a link just after it fails.",
        0,
        1,
        needs="extraordinary",
    )
    k: float = setting(
        0.9, "K in equation 3b: what is left of that link for good.", 0, 1, needs="extraordinary"
    )
    disappointment: bool = setting(
        True, "A mismatch is strong only on a step that gains nothing.", needs="extraordinary"
    )
    maturity: int = setting(
        30, "Gains that an FS must have predicted before its errors can be strong.", 0, 10**6
    )
    hold: bool = setting(True, "A mature FS stays active until a strong mismatch.")
    patience: float = setting(
        5.0,
        "A gain so many times later than usual is a strong mismatch; 0 is never.",
        0,
        1e6,
        needs="extraordinary",
    )
    first_wait: int = setting(
        100,
        "The usual wait, in steps, of an FS yet to gain, once another has.",
        1,
        10**9,
        needs="patience",
    )
    new_systems: bool = setting(
        True, "Make a new FS when all have failed since the last gain.", needs="extraordinary"
    )

    # Learning on reaching the goal
    link_rate: float = setting(20.0, "alpha_L in equation 5.", 0, 1000, needs="learning")
    link_discount: float = setting(0.8, "gamma_L in equation 5.", 0, 1, needs="learning")

    # Mutation
    duplication: float = setting(
        0.02, "P_D: the chance that an FS is duplicated.", 0, 1, needs=BREEDING
    )
    removal: float = setting(0.02, "P_R: the chance that an FS is removed.", 0, 1, needs=BREEDING)
    actor_mutation: float = setting(
        0.2, "The spread of the change in an actor's weight.", 0, 5, needs=BREEDING
    )
    predictor_mutation: float = setting(
        0.02, "The same for a predictor's weight.", 0, 5, needs=BREEDING
    )
    link_mutation: float = setting(
        0.2, "The same for the logarithm of a link.", 0, 5, needs=BREEDING
    )
    mask_mutation: float = setting(
        0.001, "The chance that a bit of a mask M flips.", 0, 1, needs=BREEDING
    )
    input_mutation: float = setting(
        0.0, "The chance that a bit of an input mask M* flips.", 0, 1, needs=BREEDING
    )
    rate_mutation: float = setting(
        0.0, "The spread of the change in the logarithm of an FS's own alpha_A.", 0, 5, BREEDING
    )

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.systems > self.max_systems:
            raise ValueError("brain.systems cannot be above brain.max_systems")
        return self


DEFAULT_GA: Flat = {
    "evolution.generations": 60,
    "evolution.population": 50,
    "evolution.survivors": 8,
    "evolution.trials": 2,
}

_EQUATION_4_ALONE: Flat = {"brain.relative": False, "brain.variety": 0.0, "brain.surprise": 0.0}

PAPER: Flat = {
    **_EQUATION_4_ALONE,
    "brain.self_link": 1.0,
    "brain.rule": "hebbian",
    "brain.actor_rate": 0.03,
    "brain.actor_discount": 0.7,
    "brain.trace_steps": 8,
    "brain.deferred": False,
    "brain.first_weights": 0.3,
    "brain.damping": 0.0,
    "brain.settling": 0.0,
    "brain.baseline": 0.0,
    "brain.link_rate": 0.1,
    "brain.tolerance": 0.5,
    "brain.k1": 0.1,
    "brain.disappointment": False,
    "brain.maturity": 0,
    "brain.hold": False,
    "brain.patience": 0.0,
    "brain.new_systems": False,
    "brain.actor_mutation": 0.1,
    "brain.predictor_mutation": 0.1,
    "brain.mask_mutation": 0.005,
    "evolution.generations": 100,
    "evolution.population": 50,
    "evolution.survivors": 1,
    "evolution.elitism": False,
    "evolution.offspring": 0,
    "evolution.trials": 1,
    "evolution.shared_trials": False,
}


def upgraded(settings: Flat) -> dict[str, Any]:
    """A file that names its rule, but none of the later additions to it, was made without them."""
    older = "brain.rule" in settings and not any(name in settings for name in _EQUATION_4_ALONE)
    return {**settings, **(_EQUATION_4_ALONE if older else {})}
