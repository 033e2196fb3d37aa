import pytest

from animarium import GenomeFile, InputError, resolve
from animarium.model.stored_setup import StoredSetup


def test_later_layers_win():
    assert resolve("landmarks-adjacent").brain_settings.learning
    assert not resolve("monkey").brain_settings.learning
    assert resolve("monkey", preset="paper").brain_settings.replace_rate == 0.1
    file = GenomeFile(brain="mona", settings={"brain.replace_rate": 0.5}, genome={"instincts": []})
    assert resolve("monkey", None, file, "paper").brain_settings.replace_rate == 0.5
    given = {"brain_replace_rate": "0.7"}
    assert resolve("monkey", None, file, "paper", given).brain_settings.replace_rate == 0.7


def test_a_file_alone_never_imports_a_module(tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="If you trust it, add --brain stranger:Brain"):
        resolve("monkey", genome=GenomeFile(brain="stranger:Brain", genome={}))


def test_a_genome_for_other_senses_is_refused():
    setup = resolve("landmarks-adjacent", "fs")
    with pytest.raises(InputError, match="made for a world with other senses"):
        resolve("monkey", genome=setup.genome_of(setup.new_brain()))


def test_a_folder_is_not_taken_for_a_genome(tmp_path):
    with pytest.raises(InputError, match=r"is a folder\. Name a genome in it"):
        resolve("monkey", genome=tmp_path)


def test_a_stored_setup_is_the_same_setup(appendix):
    setup = resolve("monkey-wide", genome=appendix, preset="paper", settings={"world.steps": 9})
    restored = StoredSetup.of(setup).restore()
    assert (restored.settings, restored.genome.genome) == (setup.settings, setup.genome.genome)
    assert restored.sources == setup.sources
    assert restored.chosen == {"world.steps": 9}


def test_a_smaller_population_keeps_its_proportions_unless_told():
    def counts(**given):
        options = resolve("monkey", preset="paper", settings=given).evolution
        return options.survivors, options.offspring

    assert counts(evolution_population=10) == (5, 1)
    assert counts(evolution_population=10, evolution_survivors=2) == (2, 1)
    assert counts(evolution_population=40) == (10, 2)


def test_a_setup_cannot_be_altered():
    with pytest.raises(AttributeError, match="`resolve` makes a changed copy"):
        resolve("monkey").genome = None


def test_a_genome_within_a_record_names_no_code():
    record = StoredSetup.of(resolve("monkey")).model_dump()
    genome = {"brain": "mona", "genome": {}, "settings": {"evolution.fitness": "stranger:f"}}
    with pytest.raises(InputError, match=r"only brain\.\* settings"):
        StoredSetup.check(record | {"genome": genome})


def test_a_species_genome_is_read_once(root, tmp_path):
    path = tmp_path / "prey.json"
    path.write_bytes((root / "tests/fixtures/version-2/ecosystem/prey.json").read_bytes())
    setup = resolve("predator-prey", settings={"world.prey_genome": str(path)})
    path.unlink()
    for again in (resolve(setup, settings={"world.steps": 5}), StoredSetup.of(setup).restore()):
        assert again.species["prey"].genome == setup.species["prey"].genome
        assert again.species["predator"].genome is None


def test_a_species_genome_may_not_hold_an_unknown_setting(root, tmp_path):
    file = GenomeFile.read(root / "tests/fixtures/version-2/ecosystem/prey.json")
    file.settings["brain.lerning"] = False
    file.write(path := tmp_path / "prey.json")
    with pytest.raises(InputError, match=r"prey\.json: unknown setting 'brain\.lerning'"):
        resolve("predator-prey", settings={"world.prey_genome": str(path)})


def test_a_species_own_value_wins_however_it_is_spelt():
    chosen = {"brain.avoidance": False, "world.prey_settings.Avoidance": True}
    species = resolve("predator-prey", settings=chosen).species.values()
    assert [own.brain_settings.avoidance for own in species] == [True, False]


def test_a_restored_ecosystem_takes_a_choice_for_all_species():
    restored = StoredSetup.of(resolve("predator-prey")).restore()
    setup = resolve(restored, settings={"brain.avoidance": False}, mode="run")
    assert not any(own.brain_settings.avoidance for own in setup.species.values())


@pytest.mark.parametrize("name", ["world.map", "world_Map"])
def test_a_map_may_not_be_given_twice(tmp_path, name):
    (tmp_path / "map.txt").write_text("A.B\n.#G\n")
    with pytest.raises(InputError, match="both give the map"):
        resolve(tmp_path / "map.txt", settings={name: "A.G\n"})
