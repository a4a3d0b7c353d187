import pytest
from evaluation_fixtures import by_metric, listing, on_circle, write
from hypothesis import given
from hypothesis import strategies as st

from kgembed import KgembedError, evaluate
from kgembed.evaluate.substitution.candidates import filtered_substitutes
from kgembed.evaluate.substitution.sets import Item, gold_sets, read_gold

GOLD = """
animal.n 1 :: beast 3;dog 1;
animal.n 2 :: beast 1;cat 1;pn 2;
animal.n 3 :: beast 1;pn 1;
happy.n.a 4 :: well-off 2;nonsad 1;people's 1;
"""
SENTENCES = "<corpus> & " + "".join(f'<instance id="{number}"></instance>' for number in range(1, 5))


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "task" / "key" / "mine.gold", GOLD)


@pytest.mark.parametrize(
    ("answers", "name", "official"),
    [("trial/BLoutof10.out", "trial", (21.57, 29.06)), ("test_alphabetical_candidates.oot", "test", (54.70, 57.97))],
)
def test_scorer_gives_the_official_scorers_values(data, answers, name, official):
    scores = evaluate.lexsub(data / "lexsub" / answers, name)
    assert tuple(round(100 * score.value, 2) for score in scores) == official
    assert scores[0].details["items"] == {"trial": 295, "test": 1696}[name]


def test_answers_are_scored_by_the_official_rules(gold, tmp_path, cli):
    late = "a;b;c;d;e;f;g;h;i;dog;beast"
    answers = f"animal.n 1 ::: {late}\nanimal.n 1 ::: beast\nhappy.n.a 4 ::: well-off;non-sad;peoples ;people's\n"
    oot, mode = cli.json("evaluate", "lexsub", write(tmp_path / "mine.oot", answers), gold)
    assert (oot["metric"], oot["items"], oot["coverage"]) == ("oot", 3, 2 / 3)
    assert oot["value"] == pytest.approx((1 / 4 + 0 + 4 / 4) / 3)
    # Item 2 has a tie, and a mode with a hyphen can never be matched.
    assert (mode["items"], mode["value"]) == (2, 0)


@given(st.dictionaries(st.text("ab", min_size=2), st.integers(1, 5), min_size=1), st.lists(st.text("ab"), unique=True))
def test_more_guesses_never_lose_credit_and_none_earn_more_than_all(counts, guesses):
    credits = [Item("w", "n", counts).credit(guesses[:end])[0] for end in range(len(guesses) + 1)]
    assert credits == sorted(credits)
    assert 0 == credits[0] <= credits[-1] <= 1


def test_filter_keeps_the_part_of_speech_and_lifts_common_words(own_data):
    angles = {"animal": 0, "happy": 1, "domestic dog": 2, "goose": 10, "cat": 20, "unknown": 3, "null": 170}
    targets = [("animal", "n"), ("zebra", "n"), ("Animals", "a")]
    assert list(filtered_substitutes(on_circle(angles), targets)) == [["cat", "goose", "domestic dog"], [], ["happy"]]


def test_plain_filtered_and_wordnet_scores(own_data, gold):
    model = on_circle({"animal": 0, **{f"near{n}": n for n in range(1, 10)}, "dog": 20, "beast": 30})
    scores = by_metric(evaluate.lexsub(model, gold, against=listing({"animal": ["cat"]})))
    expected = {"oot": (1 + 1 / 2) / 3, "oot_plain": 1 / 4 / 3, "oot_wordnet": (3 / 4 + 1 / 2) / 3, "mode": 1 / 2}
    expected |= {"mode_plain": 0, "oot_difference": 1 / 3}
    assert {metric: scores[metric].value for metric in expected} == pytest.approx(expected)
    assert scores["oot"].coverage == 2 / 3
    assert all(score.low <= score.value <= score.high for score in scores.values())


def test_two_spellings_of_a_word_earn_credit_once(own_data, gold):
    scores = by_metric(evaluate.lexsub(listing({"happy": ["well-off", "well off"]}), gold))
    assert scores["oot_plain"].value == pytest.approx(2 / 4 / 3)


def test_gold_is_found_from_a_name_a_folder_or_the_sentences(own_data, gold):
    write(own_data / "lexsub" / "key" / "gold", GOLD)
    write(gold.with_name("mwgold"), "take.v 2 :: take place 5;\n")
    sentences = write(gold.parent.parent / "test" / "sentences.xml", SENTENCES)
    for data in ((), [gold.parent.parent], [sentences], [sentences.parent]):
        assert [found.items for found in gold_sets(*data)] == [read_gold(gold).items]


def test_saved_forms_read_alike(gold, tmp_path):
    saved = write(tmp_path / "saved", "\ufeff" + GOLD.strip().replace("\n", " \r\n\r\n").replace(" :: ", "\t::\t"))
    assert read_gold(saved).items == read_gold(gold).items


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no item"),
        (GOLD + "animal.n 5 :: bea", "line 6: a substitute has no count"),
        pytest.param(GOLD + f"animal.n 5 :: beast {'9' * 5000};", "line 6: a substitute has no count", id="huge count"),
        (GOLD + "animal 5 :: beast 2;", "line 6: the word must end in"),
        ("animal.n 1 ::: beast", "line 1: is not of the form"),
    ],
)
def test_a_bad_gold_file_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(KgembedError, match=message):
        evaluate.lexsub(on_circle({"animal": 0}), write(tmp_path / "gold", content))
