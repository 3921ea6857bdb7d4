import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner import Extractor, InputError, Span
from bioner.recognize import Union, Vote

ballots = st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=5)


def members(ballots):
    return [lambda _, starts=starts: [Span(start, start + 2) for start in starts] * 2 for starts in ballots]


@given(ballots)
def test_a_union_has_what_any_member_has_once(ballots):
    assert [span.start for span in Union(members(ballots))("")] == sorted(set().union(*ballots))


@given(ballots, st.data())
def test_a_vote_has_what_most_of_the_weight_has(ballots, data):
    weights = data.draw(st.none() | st.lists(st.integers(1, 4), min_size=len(ballots), max_size=len(ballots)))
    voters = [starts for starts, weight in zip(ballots, weights or [1] * 5, strict=False) for _ in range(weight)]
    majority = [start for start in range(6) if 2 * sum(start in starts for starts in voters) > len(voters)]
    assert [span.start for span in Vote(members(ballots), weights=weights)("")] == majority


def test_per_and_person_vote_together_with_their_mean_confidence():
    vote = Vote([lambda _: [Span(0, 3, "PER", 1.0)], lambda _: [Span(0, 3, "PERSON", 0.6)], lambda _: []])
    assert vote("") == [Span(0, 3, "PER", 0.8, "vote")]


def test_a_listed_name_stays_listed_when_a_recogniser_is_as_sure():
    extractor = Extractor(recognizers=[lambda _: [Span(0, 2)]], filters=Extractor.classic().filters, names=["士林"])
    assert [person.name for person in extractor("士林來訪。")] == ["士林"]


@pytest.mark.parametrize("options", [{"weights": [1]}, {"weights": [1, 0]}, {"quorum": 1}])
def test_a_vote_that_cannot_be_held_is_refused(options):
    with pytest.raises(InputError):
        Vote(members([{0}, {1}]), **options)


def test_the_examples_trees_find_names_and_vote(run_example):
    example = run_example("vote_with_trees.py")
    for name in ("forest", "boosted", "vote"):
        assert (6, 8) in [(span.start, span.end) for span in example[name]("父早卒。\n母陳氏，")]
