from tui.lab.sources import engine_sources


def names(source):
    return [where.partition(": ")[2] for where, _ in engine_sources(source)]


def test_the_mathematics_comes_before_the_input_checks():
    found = names("from engine import cross_entropy")
    assert found[0] == "cross_entropy"
    assert found.index("chances") < found.index("checked_labels")


def test_a_tensor_shows_the_operations_in_use():
    found = names("from engine import Tensor\n(Tensor(x).T @ x).sqrt()")
    assert {"Tensor.T", "Tensor.sqrt", "matmul"} <= set(found)
    assert "Tensor.tanh" not in found


def test_an_imported_array_is_no_obstacle():
    source = "from engine.data.weather import WEIGHTS\nfrom engine import Tensor\nTensor(1) + 1"
    assert "add" in names(source)
