from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from engine import Network, train
from engine.data.examples import split
from engine.data.plane import FEATURES, SHAPES, dataset
from engine.playground import batches, classifier, fit, responses


def trained(data, layers=0, units=8, activation="relu", **options):
    *_, run = fit(Network(data.sizes(layers, units), activation, scaled=True), data, **options)
    return run


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.floats(0.01, 0.99))
def test_a_split_uses_each_row_once_and_trains_on_every_class(labels, share):
    labels = np.array(labels)
    training, held = split(labels, share)
    assert sorted([*training, *held]) == list(range(len(labels)))
    for label, count in zip(*np.unique(labels, return_counts=True), strict=True):
        trains = np.sum(labels[training] == label)
        assert abs(trains - share * count) <= 1 and 1 <= trains <= max(1, count - 1)


@given(st.integers(1, 50), st.integers(1, 60))
def test_a_pass_repeats_no_row(examples, size):
    size_used = min(size, examples)
    rows = np.concatenate(list(islice(batches(examples, size), examples // size_used)))
    assert len(set(rows)) == len(rows) > examples - size_used


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("classes", [2, 3, 6])
def test_without_noise_a_point_is_like_its_nearest_neighbour(name, classes):
    data = dataset(name, classes=classes, noise=0, share=0.9)
    nearest = ((data.held_x[:, None] - data.x) ** 2).sum(axis=2).argmin(axis=1)
    assert np.mean(data.labels[nearest] == data.held_labels) > 0.75
    assert np.bincount(data.labels).tolist() == [432 // classes] * classes


def test_the_real_data_sets():
    assert dataset("weather").names == ["picnic", "kite", "read"]
    penguins = dataset("penguins")
    assert np.bincount([*penguins.labels, *penguins.held_labels]).tolist() == [151, 68, 123]


def test_features_are_made_from_coordinates_scaled_on_the_training_points():
    data = dataset("penguins", list(FEATURES))
    x, y = ((data.xy - data.xy.mean(axis=0)) / data.xy.std(axis=0)).T
    expected = [x, y, x * x, y * y, x * y, np.sin(np.pi * x), np.sin(np.pi * y)]
    assert_allclose(data.x.T, expected, atol=1e-12)
    with pytest.raises(ValueError, match="at least one feature"):
        dataset("circle", {"x": False})


@pytest.mark.parametrize(("name", "features"), [("circle", ["x²", "y²"]), ("xor", ["xy"])])
def test_the_right_features_make_a_shape_linear(name, features):
    assert trained(dataset(name), steps=300).held_out_accuracy() < 0.7
    assert trained(dataset(name, features), steps=300).held_out_accuracy() > 0.97


def test_one_batch_of_everything_is_plain_gradient_descent():
    data = dataset("weather")
    run = trained(data, steps=50, batch=1000, optimiser="sgd", lr=0.5)
    *_, (_, loss) = train(Network(data.sizes()), data.x, data.labels, 0.5, 50)
    assert run.loss[-1] == pytest.approx(loss, rel=1e-9)
    assert (run.steps[0], run.steps[-1], run.progress) == (0, 50, 1)


def test_the_confusion_table_counts_every_held_out_example(monkeypatch):
    monkeypatch.setattr("engine.playground.MEASURED", 7)
    run = trained(data := dataset("penguins"), steps=50)
    assert_array_equal(run.confusion().sum(axis=1), np.bincount(data.held_labels))
    assert run.held_out_accuracy() == run.model.accuracy(data.held_x, data.held_labels)


def test_the_last_layers_pictures_add_up_to_the_decision_map():
    model = trained(data := dataset("xor"), 2, 3, "tanh", steps=100).model
    seen = responses(model, data, side=8)
    assert list(seen) == ["1.1", "1.2", "1.3", "2.1", "2.2", "2.3"]
    weights, bias = model.layers[-1]
    scores = np.stack([seen[f"2.{unit}"] for unit in (1, 2, 3)], -1) @ weights.data.T + bias.data
    assert_array_equal(scores.argmax(-1).ravel(), classifier(model, data)(data.grid(8)))
    assert data.grid(8)[0].tolist() == [-6, 6]


def test_what_the_lesson_says_of_depth():
    penguins, spiral, circle = dataset("penguins"), dataset("spiral"), dataset("circle")
    flat, deep = (trained(penguins, depth, 12, lr=0.01) for depth in (0, 6))
    assert deep.loss[-1] < flat.loss[-1] and deep.held_out_loss[-1] > flat.held_out_loss[-1]
    one, three = (trained(spiral, depth, 12, lr=0.01).held_out_loss[-1] for depth in (1, 3))
    assert three < one / 2
    assert trained(circle, 6, 8, "sigmoid", optimiser="sgd", lr=0.5).loss[-1] > 0.65
