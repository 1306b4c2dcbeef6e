"""The capstone's own blocks, played with a lasting ledger. A formula stands in for training."""

import sys
from types import SimpleNamespace

import pytest

from engine import softmax
from engine.attempts import attempts
from engine.data import towns
from engine.language import LanguageModel
from engine.scaling import Law
from engine.sweep import Run
from tui.course.catalog import Course
from tui.course.model import Exercise
from tui.lab import makers
from tui.lab.jobs import LedgerPage
from tui.lab.keeping import Keeper
from tui.lab.ledger import Ledger
from tui.lab.sampling import sample, source_of
from tui.lab.training import Trainer

LESSON = Course()["capstone"]
PLAN = {"cheap": "24 64 128", "middling": "32 64 256", "costly": "96 192"}


class Quit(Exception):
    pass


class Player:
    def __init__(self):
        self.ledger = Ledger(LedgerPage(seed=0), lambda _: None)
        self.trained, self.frames, self.quits = [], [], False

    def train_runs(self, runs):
        for run in runs:
            if self.quits:
                raise Quit
            law = Law(run.source.floor, 50, 200, 0.57, 0.59)
            run.loss, run.model = float(law.loss(run.params, run.tokens)), LanguageModel(8)
            self.trained.append((run.town, run.budget, run.width))
            yield 0.5

    def show(self, *figures, progress=None, **values):
        self.frames.append(makers.frame(figures, values, progress))

    def play(self, id, **settings):
        self.trained, self.frames = [], []
        scope = {"show": self.show, "train_runs": self.train_runs, "ledger": self.ledger}
        exec(LESSON.steps[LESSON.find(id)].experiment(settings).source, makers.MAKERS | scope)
        return self.frames[-1].values


@pytest.fixture
def player(monkeypatch):
    mine = {"softmax": softmax}
    exec(next(iter(LESSON.all(Exercise))).solution, mine)
    monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(**mine))
    return Player()


def test_a_basket_costs_nothing_until_it_is_signed_for(player):
    assert player.play("spend", **PLAN)["spent"] == "0"
    assert player.trained == []
    assert player.play("spend", **PLAN, pay=" Yes")["spent"] == "9.9e10"


def test_a_run_stays_bought_through_quitting_and_emptying_the_lists(player):
    player.quits = True
    with pytest.raises(Quit):
        player.play("spend", costly="64", pay="yes")
    player.quits = False
    assert player.play("spend")["left"] == "1.7e11"
    assert player.trained == [(1001, 3e10, 64)]


def test_an_old_yes_buys_nothing_more_and_no_run_is_paid_for_twice(player):
    player.play("spend", cheap="16", pay="yes")
    assert player.play("spend", cheap="16 32", pay="yes")["spent"] == "3e9"
    assert player.play("spend", cheap="16 32", pay="yes 2")["spent"] == "6e9"


def test_orders_cannot_add_up_to_more_than_the_allowance(player):
    player.play("spend", costly="16 32 64 128 256 512", pay="yes")
    with pytest.raises(ValueError, match="you have 2e10 left"):
        player.play("spend", costly="48", pay="yes 2")
    assert player.play("spend", middling="16 32", pay="yes 2")["left"] == "0"


def test_the_forecast_is_carried_forward_and_scored_only_at_the_end(player):
    player.play("spend", **PLAN, pay="yes")
    draft = player.play("commit")
    assert "score" not in draft and attempts(player.ledger)[0].bet is None
    end = player.play("commit", commit="yes")
    assert [end[name] for name in draft] == list(draft.values())
    assert end["actual"] == pytest.approx(end["low"], abs=0.002)
    assert ["score" in frame.values for frame in player.frames].count(True) == 1


def test_quitting_the_run_does_not_unlock_the_forecast(player):
    player.quits = True
    with pytest.raises(Quit):
        player.play("commit", width="384", low="1.0", high="1.2", commit="yes")
    player.quits = False
    player.play("again", town="1002")
    assert player.play("spend", **PLAN, pay="yes")["spent"] == "0"
    end = player.play("commit", width="96", low="nonsense", trim=20)
    assert (end["width"], end["low"], end["high"]) == (384, 1.0, 1.2)
    assert player.trained == [(1001, 5e11, 384)] and "score" in end


@pytest.mark.parametrize(
    "typed",
    [{"low": "0.5"}, {"high": "nan"}, {"low": "1.3", "high": "1.2"}, {"width": "100"}],
    ids=str,
)
def test_an_impossible_forecast_is_not_locked(player, typed):
    with pytest.raises(ValueError, match=r"floor|above high|width"):
        player.play("commit", **typed, commit="yes")
    assert dict(player.ledger) == {}


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        ("1.0", "1.1", "You called it"),
        ("1.0", "1.5", "too vague"),
        ("1.3", "1.4", "Too gloomy"),
        ("0.96", "0.97", "Too hopeful"),
    ],
)
def test_the_debrief_gives_a_verdict(player, low, high, words):
    score = player.play("commit", width="384", low=low, high=high, commit="yes")["score"]
    assert player.play("debrief") == {"points": score}
    assert words in repr(player.frames[-1].figures[1])


def test_another_attempt_starts_clean_whatever_is_left_in_the_controls(player):
    player.play("spend", **PLAN, pay="yes")
    width = player.play("commit", commit="yes")["width"]
    player.play("again", town="1002")
    for word in "yes", "yes 2":
        assert player.play("spend", **PLAN, pay=word)["spent"] == "0"
    assert "score" not in player.play("commit", commit="yes")
    player.play("farewell")
    assert player.trained == [(1001, 5e11, width)]
    assert "score" in player.play("commit", commit="yes 2")
    assert player.trained == [(1002, 5e11, 128)]


def test_a_towns_run_is_kept_listed_and_sampled_as_that_towns(tmp_path):
    listed = []
    trainer = Trainer(Keeper(tmp_path, fresh=False), listed.append)
    for town in None, 1001, 1002:
        list(trainer.train_runs([Run(2e7, 8, town=town)]))
    assert [run.dataset for run in listed] == ["names", "town 1001", "town 1002"]
    assert len({run.loss for run in listed}) == 3
    source = source_of(listed[1])
    assert source is towns.load(1001)
    assert ", " in sample(listed[1], trainer.model_of(listed[1]), source, seed=0)
