"""Whatever chain of choices leads to a run, it runs the settings that it reports."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import animarium
from animarium import EvolutionModel, InputError, resolve
from animarium.model.ecosystem.ecosystem import Ecosystem
from animarium.model.folders import RunFile
from animarium.model.trials import Arena

# Each list has the default too, which a choice must keep against a genome or an earlier run.
VALUES = {
    "brain.learning": [False, True],
    "brain.avoidance": [False, True],
    "brain.tweak_rate": [0.0, 0.15],
    "brain.replace_rate": [0.02, 0.1, 0.5],
    "evolution.population": [20, 24],
    "evolution.trials": [1, 2],
    "world.speed_reward": [0.0, 0.25],
}
SMALL = {"evolution.generations": 1, "evolution.held_out": 1, "evolution.playoff": 1}
SMALL |= {"world.steps": 5, "brain.max_instincts": 30}
choices = st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in VALUES.items()})
presets = st.sampled_from([None, "default", "paper"])
links = st.lists(
    st.tuples(st.sampled_from(["--from", "--genome"]), presets, choices), min_size=1, max_size=3
)
chains = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def lived(monkeypatch):
    """The settings in the arrays of the last arena, where compiled code reads them."""
    seen, build = {}, Arena.__init__

    def spy(arena, setup, log=0):
        build(arena, setup, log)
        options = arena.brain.shared.options
        seen.update({f"brain.{name}": options[name] for name in options.dtype.names})
        seen.update(
            {"world.speed_reward": arena.world.speed_reward, "world.steps": arena.life.length}
        )

    monkeypatch.setattr(Arena, "__init__", spy)
    monkeypatch.setattr("animarium.visualization.runs.save_pictures", lambda *_: None)
    return seen


def expected(preset, carried, chosen):
    """The rule of the manual, written out apart from the code."""
    usual = resolve("monkey", preset=preset).settings
    return {name: (usual | carried | chosen)[name] for name in VALUES}


@chains
@given(chain=links)
def test_a_chain_of_commands(cli, tmp_path_factory, lived, chain):
    before, preset, carried = None, None, {}
    for way, new_preset, chosen in chain:
        out, start = tmp_path_factory.mktemp("run"), []
        if before and way == "--genome":
            start, preset = [way, before / "champion.json"], None
            carried = json.loads(start[1].read_text())["settings"]
        elif before:
            start = [way, before]
        preset = new_preset or preset
        words = [f"--set={k}={v}" for k, v in (SMALL | chosen).items()]
        words += ["--preset", new_preset] if new_preset else []
        cli("evolve", "monkey", *start, *words, "--workers", 1, "--out", out)

        stored = RunFile.read(out / "run.json").setup
        assert stored.settings.items() >= expected(preset, carried, chosen).items()
        assert stored.settings.items() >= lived.items()
        assert {k for k, source in stored.sources.items() if source == "chosen"} == {
            *SMALL,
            *chosen,
        }
        history = json.loads((out / "checkpoint.json").read_text())["history"]
        tested = stored.settings["evolution.population"] * stored.settings["evolution.trials"]
        assert history[0]["steps"] >= 5 * tested
        assert stored.settings["evolution.retrials"] or history[0]["steps"] == 5 * tested
        before, carried = out, carried | {k: v for k, v in chosen.items() if "world." not in k}


@chains
@given(first=choices, second=choices, last=choices, preset=presets, anew=presets)
def test_stages_and_python_follow_the_same_rule(
    cli, tmp_path_factory, lived, first, second, last, preset, anew
):
    last = {k: v for k, v in last.items() if k in ("brain.learning", "brain.avoidance")}
    one = EvolutionModel("monkey", preset=preset, rng=0, **SMALL | first)
    one.run_model()
    two = EvolutionModel("monkey", preset=anew, after=one, rng=0, **SMALL | second)
    two.run_model()
    carried = {k: v for k, v in first.items() if "world." not in k}
    assert two.setup.settings.items() >= expected(anew or preset, carried, second).items()
    three = resolve("monkey", genome=two.champion, settings={"world.steps": 5} | last)

    def stage(mode, values):
        return f'[[stages]]\nmode = "{mode}"\n' + "".join(
            f"set.{k} = {json.dumps(v)}\n" for k, v in values.items()
        )

    text = 'world = "monkey"\nreplicates = 1\n' + stage("evolve", SMALL | first)
    text += f'preset = "{preset}"\n' * bool(preset) + stage("evolve", SMALL | second)
    text += f'preset = "{anew}"\n' * bool(anew)
    Path("s.toml").write_text(text + stage("run", {"world.steps": 5} | last) + "trials = 1")
    out = tmp_path_factory.mktemp("study")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("animarium.studies.report.write_figures", lambda *_: [])
        cli("study", "s.toml", "--out", out, "--workers", 1)
    stages = json.loads((out / "study.json").read_text())["conditions"][0]["stages"]
    planned = [each["setup"]["settings"] for each in stages]
    assert planned == [one.setup.settings, two.setup.settings, three.settings]
    assert planned[-1].items() >= lived.items()
    assert json.loads((out / "champions/0-0-2.json").read_text()) == json.loads(two.champion.text())


@settings(max_examples=20)
@given(*[st.sampled_from([None, False, True])] * 2)
def test_a_species_has_its_own_then_the_common_then_its_genomes_value(root, own, common):
    chosen = {"world.prey_settings.avoidance": own, "brain.avoidance": common}
    chosen = {name: value for name, value in chosen.items() if value is not None}
    chosen |= {"world.prey_genome": str(root / "tests/fixtures/version-1/ecosystem/prey.json")}
    setup = resolve("predator-prey", settings=chosen | {"world.size": 5, "world.prey": 2})
    prey, predators = (
        herd.brains.shared.options["avoidance"] for herd in Ecosystem(setup, 0).herds
    )
    assert prey == next(value for value in (own, common, True) if value is not None)
    assert (prey, predators) == tuple(
        setup.settings[f"world.{name}_settings.avoidance"] for name in ("prey", "predator")
    )
    assert setup.settings.get("brain.avoidance") == (prey if prey == predators else None)


class Capital(animarium.PlainBrain):
    class Settings(animarium.Settings):
        K: int = animarium.setting(1, "A capital letter.", 0, 9)

    def choose(self, percept, allowed, rng):
        return allowed.argmax()

    def mutate(self, rng): ...


@pytest.mark.parametrize("name", ["brain_K", "brain_k", "Brain.K"])
def test_a_setting_may_have_capitals(name):
    model = EvolutionModel(
        "monkey", Capital, rng=0, evolution_generations=1, world_steps=1, **{name: 3}
    )
    model.run_model()
    assert model.champion.settings == {"brain.K": 3}


def test_a_built_network_takes_a_setting_in_any_letter_case():
    network = animarium.Network(resolve("monkey").interface, Patience=7)
    assert network.settings == {"brain.patience": 7}


OTHERS = {"world.prey_brain": "random", "world.predator_brain": "q-learning"}
BOTH = {"world.prey_settings.learning": True, "world.predator_settings.learning": True}


@pytest.mark.parametrize(
    ("world", "asked", "message"),
    [
        ("monkey", {"settings": {"evolution_trials": 5}}, "nothing evolves"),
        ("monkey", {"settings": {"brain.curiosity": 5}}, "brain.learning is off"),
        ("flowers", {"brain": "fs", "settings": {"brain.removal": 1}}, "nothing is bred"),
        ("predator-prey", {"brain": "fs", "settings": OTHERS}, "the brain would have no effect"),
        (
            "predator-prey",
            {"genome": "ecosystem/prey.json", "settings": OTHERS},
            "the genome would",
        ),
        ("predator-prey", {"settings": OTHERS | {"brain.avoidance": False}}, "no species has"),
        ("predator-prey", {"settings": BOTH | {"brain.learning": False}}, "a value of its own"),
        (
            "predator-prey",
            {"settings": {name.title(): True for name in BOTH} | {"brain.learning": False}},
            "a value of its own",
        ),
        ("predator-prey", {"settings": {"world.prey_settings.lerning": 0}}, "'brain.learning'"),
        ("sharing", {"settings": {"world.forager_settings.curiosity": 5}}, "learning is off"),
        ("predator-prey", {"settings": {"world.eras": 3}}, "only in the files"),
        ("predator-prey", {"brain": "random", "settings": {"world.mutation": 0.5}}, "evolves"),
        (
            "predator-prey",
            {"genome": "ecosystem/prey.json", "settings": {"world.founders": "blank"}},
            "a genome of its own",
        ),
        ("monkey", {"settings": {"world.speed_reward": 1}}, "only in the files"),
        ("monkey", {"settings": {"brain.avoidance": False}}, "Mona has none"),
        ("monkey", {"settings": {"brain.levels": 3}}, "brain.learning is off"),
        ("monkey", {"genome": "fs.json", "settings": {"brain.systems": 1}}, "its own FSs"),
        ("monkey", {"genome": "evolved/champion.json", "preset": "paper"}, "genome's own settings"),
        ("flowers", {"brain": "random", "preset": "paper"}, "no values for random in flowers"),
        (
            "flowers",
            {"brain": "fs", "preset": "paper", "settings": {"brain.hope": 2}},
            r"brain.surprise is off \(set by the preset",
        ),
        ("flowers", {"settings": {"world.drift": 0.1}}, "none of the landmarks"),
        ("moving-goal", {"settings": {"world.swap_every": 9}}, "only one goal"),
    ],
)
def test_a_choice_without_effect_is_refused(root, monkeypatch, world, asked, message):
    monkeypatch.chdir(root / "tests/fixtures/version-1")
    with pytest.raises(InputError, match=message):
        resolve(world, **asked, mode="run")


class Matchmaker(animarium.Selection):
    def ask(self, survivors, rng):
        return [(0, 1)]

    def tell(self, members, survivors, rng):
        return members


OWN_SWITCH = {"world.forager_settings.learning": True}


@pytest.mark.parametrize(
    ("world", "asked"),
    [
        ("sharing", {"settings": OWN_SWITCH | {"brain.curiosity": 5}}),
        ("sharing", {"settings": OWN_SWITCH | {"world.forager_settings.curiosity": 5}}),
        ("predator-prey", {"settings": {"world.prey_settings.tweak_rate": 0.5}}),
        ("predator-prey", {"settings": {"world.eras": 3}, "mode": "save"}),
        ("monkey", {"settings": {"brain.avoidance": False}, "mode": "evolve"}),
        ("flowers", {"settings": {"world.swap_every": 9}}),
        ("landmarks-spaced", {"settings": {"world.drift": 0.1}}),
        (
            "flowers",
            {
                "brain": "fs",
                "settings": {"evolution.selection": Matchmaker, "evolution.mutate_offspring": True},
                "mode": "evolve",
            },
        ),
    ],
)
def test_the_same_choices_are_accepted_where_they_count(world, asked):
    setup = resolve(world, **{"mode": "run"} | asked)
    assert {setup.sources[name] for name in asked["settings"] if name in setup.sources} == {
        "chosen"
    }


def test_a_saved_network_heeds_patience_though_it_no_longer_learns(root):
    file = animarium.GenomeFile.read(root / "tests/fixtures/version-2/learned-mona.json")
    file.settings["brain.learning"] = False
    setup = resolve("cue-maze", genome=file, settings={"brain.patience": 1}, mode="run")
    assert setup.new_brain().shared.options["patience"] == 1


def test_a_preset_that_a_genome_would_hide_is_refused():
    def champion(preset):
        setup = resolve("flowers", "fs", preset=preset)
        return setup.genome_of(setup.new_brain())

    assert resolve("flowers", None, champion("paper"), "paper", mode="run").preset == "paper"
    with pytest.raises(InputError, match="genome's own settings win"):
        resolve("flowers", None, champion("default"), "paper", mode="run")


def test_a_species_setting_is_a_flat_keyword_that_can_be_swept():
    setup = resolve("predator-prey", settings={"world_prey_settings_max_instincts": 5})
    assert [own.brain_settings.max_instincts for own in setup.species.values()] == [5, 8]
