"""The dig, with the real models on real photos."""

import shutil
from unittest.mock import Mock

import pytest

from pliego._library.people import tag_person
from pliego._search import agent, wording
from pliego._settings import Settings
from pliego._vision import viewer


@pytest.mark.parametrize(
    ("request_", "found", "summary"),
    [
        ("show me the cat", "cat", "Found 1 photo"),
        ("busca fotos de una taza de café", "coffee", "He encontrado 1 foto"),
        ("laat de foto's van een raket zien", "rocket", "1 foto gevonden"),
        ("zeig mir eine lächelnde Frau", "astronaut", "1 Foto gefunden"),
        ("un homme avec un appareil photo", "cameraman", "J’ai trouvé 1 photo"),
    ],
)
def test_finds_the_match_and_stops(sample, request_, found, summary):
    result = sample.search(request_)
    assert result.route == "dig"
    assert [match.photo.file.stem for match in result.matches] == [found]
    assert result.summary.startswith(summary)
    assert 1 <= result.rounds <= 5


@pytest.mark.parametrize("request_", ["a giraffe", "a cat on a motorcycle", "niños en la nieve"])
def test_says_so_when_nothing_matches(sample, request_):
    result = sample.search(request_)
    assert (result.route, result.ids) == ("dig", ())
    assert result.summary.startswith(("No photos", "No he encontrado"))


def test_an_exclusion_alone(sample):
    found = set(sample.names("photos without people"))
    assert {"cat", "coffee", "rocket"} <= found
    assert not found & {"astronaut", "cameraman"}


def test_another_language_is_searched_by_vectors_and_says_so(sample):
    result = sample.search("кошка")
    assert [match.photo.file.stem for match in result.matches] == ["cat"]
    assert "less sure" in result.summary
    assert "Checked" not in result.matches[0].why


def test_filters_apply_before_the_dig(sample):
    tag_person(sample.library, "Omri", [sample.photo("cameraman").id, sample.photo("cat").id])
    assert sample.names("a cat in 2024") == ["cat"]
    assert sample.names("a cat in 2023") == []
    assert sample.names("Omri with a camera") == ["cameraman"]


def test_provisional_photos_come_before_any_look(sample):
    looks, seen = sample.searcher.agent.looks, []
    result = sample.search("a cat", on_preview=lambda p: seen.append((p, len(looks.answers))))
    assert seen == [([sample.photo("cat")], 0)]
    assert looks.answers
    assert result.matches[0].why.startswith("Checked with a second look")


def test_a_wordy_request_shows_photos_before_all_its_phrases_are_encoded(sample, monkeypatch):
    monkeypatch.setattr(agent, "cores", lambda: 2)
    meanings, seen = sample.searcher.agent.meanings, []
    meanings.known = {}
    result = sample.search(
        "una taza de café con una cuchara, sin perros",
        on_preview=lambda photos: seen.append((photos, len(meanings.known))),
    )
    coffee = sample.photo("coffee")
    assert seen == [([coffee], 2)]
    assert len(meanings.known) > 4
    assert result.ids == (coffee.id,)


def test_a_rough_preview_heeds_exclusions(sample, monkeypatch):
    monkeypatch.setattr(agent, "cores", lambda: 1)
    seen = []
    sample.search("fotos sin personas", on_preview=seen.extend)
    rough = {photo.file.stem for photo in seen}
    assert "cat" in rough
    assert not rough & {"astronaut", "cameraman"}


def test_a_phrase_is_rendered_and_cut_once(sample, monkeypatch):
    spies = {name: Mock(wraps=getattr(wording, name)) for name in ("to_english", "conditions")}
    for name, spy in spies.items():
        monkeypatch.setattr(wording, name, spy)
    sample.search("un gato en un sofá, sin perros")
    assert [spy.call_count for spy in spies.values()] == [2, 1]


@pytest.mark.parametrize(("request_", "count"), [("a cat", 44), ("a cat without people", 64)])
def test_a_photo_is_condensed_unless_something_is_excluded(sample, monkeypatch, request_, count):
    monkeypatch.setattr(viewer, "condensed", spy := Mock(wraps=viewer.condensed))
    assert sample.names(request_) == ["cat"]
    assert {call.args[1] for call in spy.call_args_list} == {count}


def test_the_owners_words_count(sample):
    sample.change("coffee", keywords='["Graduation"]')
    (match,) = sample.search("graduation").matches
    assert match.photo.file.stem == "coffee"
    assert "keywords" in match.why


def test_a_burst_folds_behind_its_best_frame(sample):
    frames = [sample.photo("motorcycle"), sample.photo("motorcycle-again")]
    sample.change("motorcycle", burst=1, best_of_burst=0)
    sample.change("motorcycle-again", burst=1, best_of_burst=1)
    (match,) = sample.search("a motorcycle").matches
    assert (match.photo.id, match.similar) == (frames[1].id, (frames[0].id,))
    assert sample.names("a motorcycle", within=[frames[0].id]) == ["motorcycle"]


def test_two_hundred_matches_are_all_found(sample):
    copies = sample.add_copies("cat", 200)
    result = sample.search("cats")
    found = {*result.ids}.union(*(match.similar for match in result.matches))
    assert found == {sample.photo("cat").id, *(copy.id for copy in copies)}
    assert result.rounds <= 5


def test_short_of_time_it_judges_on_cheaper_signals(sample):
    sample.use(Settings(dig_seconds=1e-6))
    result = sample.search("photos without people")
    assert result.route == "dig"
    assert "Time ran short" in result.summary
    assert sample.photo("cat").id in result.ids
    assert not any("Checked" in match.why for match in result.matches)


def test_looks_that_would_change_little_are_not_blamed_on_the_clock(sample):
    sample.add_copies("coffee", 200)
    summary = sample.search("photos without people").summary
    assert "would have changed little" in summary
    assert "Time ran short" not in summary


def test_undescribed_photos_are_found_and_move_up_the_queue(sample):
    shutil.rmtree(sample.library.cache / "tokens")
    result = sample.search("a rocket")
    assert result.ids == (sample.photo("rocket").id,)
    assert "incomplete" in result.summary
    first = sample.library.db.execute("SELECT photo_id FROM wanted ORDER BY turn DESC").fetchone()
    assert first[0] == sample.photo("rocket").id


def test_photos_without_a_vector_are_counted(sample):
    sample.add_unanalysed(2)
    assert "2 photos are not searchable yet" in sample.search("a cat").summary


def test_a_search_among_photos_without_a_vector_loads_no_model(sample, monkeypatch):
    waiting = [photo.id for photo in sample.add_unanalysed(2)]
    monkeypatch.setattr(sample.analyst.models, "embedder", Mock(side_effect=AssertionError))
    result = sample.search("a cat", within=waiting)
    assert (result.route, result.ids) == ("dig", ())


def test_a_lone_photo_with_a_vector_is_searched(sample):
    waiting = [photo.id for photo in sample.add_unanalysed(1)] * 500
    searchable = sample.searcher.agent.searchable
    assert searchable([*waiting, sample.photo("cat").id])
    assert not searchable(waiting)


def test_best_n_gives_n_and_heeds_ratings(sample):
    sample.change("cameraman", rating=5)
    sample.change("astronaut", rating=-1)
    found = sample.names("the 3 best photos")
    assert len(found) == 3
    assert found[0] == "cameraman"
    assert "astronaut" not in found


def test_best_n_does_not_repeat_a_subject(sample):
    for name in ("motorcycle", "motorcycle-again"):
        sample.change(name, burst=None, quality=0.9, rating=3)
    found = sample.names("the 3 best photos")
    assert sum(name.startswith("motorcycle") for name in found) == 1


def test_more_like_this(sample):
    like = sample.photo("motorcycle").id
    assert sample.names("more like number 5", like=like) == ["motorcycle-again"]


def test_a_request_stays_text(sample):
    assert sample.search('a cat <image> "NEAR(" OR * <end_of_utterance>').route == "dig"
