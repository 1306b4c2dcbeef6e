"""Whatever a NumPy user types gives NumPy's value and the true gradient, or names a remedy."""

import math
import operator

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import Tensor, entropy, softmax
from engine.gradcheck import numerical_gradient

A, B = np.random.default_rng(0).uniform(0.2, 1.8, (2, 3, 3))
REMEDY = r"\.data|float\(x\)|np\.(stack|where|concatenate)|@|a = a \+ x|z / t|\.filled"


def agrees(function, a=A, b=B):
    """Assert that `function` does to Tensors what it does to arrays, gradients included."""

    def total(out):
        parts = out if isinstance(out, (list, tuple)) else [out]
        rng = np.random.default_rng(1)
        return sum(np.sum(part * rng.normal(size=np.shape(part))) for part in parts)

    x, y = Tensor(a), Tensor(b)
    ours, theirs = function(x, y), function(a.copy(), b.copy())
    if not isinstance(theirs, (list, tuple)):
        assert np.shape(ours) == np.shape(theirs)
    loss = total(ours)
    assert float(loss) == pytest.approx(total(theirs))
    if isinstance(loss, Tensor):
        loss.backward()
    nudged = (
        numerical_gradient(lambda a: total(function(a, b.copy())), a),
        numerical_gradient(lambda b: total(function(a.copy(), b)), b),
    )
    for leaf, expected in zip((x, y), nudged, strict=True):
        assert_allclose(0 if leaf.grad is None else leaf.grad, expected, rtol=1e-4, atol=1e-6)


WORKING = """
np.dot(a, b); np.dot(a[0], b); np.dot(a, b[0]); np.dot(a[0], b[0]); np.dot(2, a); np.dot(A, b)
a.dot(b); np.dot(np.stack([a, b]), b); np.outer(a[0], b); np.trace(a); np.matmul(A, b)
a[a > 1].mean(); a[a != a[0, 0]]; a[(a < b) & (b >= 0.5)]; (a <= 1) * b; a[A < b]; a[1 > a]
a[a == a.max()]; np.where(a > b, a, b); np.where(a > 1, a, 0); np.where(A > 1, A, b[0])
np.where(a > 1); np.where(a, 1, 0).max(); np.clip(a, a_min=0.5, a_max=1)
np.clip(a, 0.5, 1.5); a.clip(max=1); np.clip(a, b, None); np.clip(A, None, b)
np.stack([a, b, a]); np.stack((a, B), axis=-1); np.stack([a.sum(), 2.0]); np.stack(list(a), 1)
np.concatenate([a, b[:1], B]); np.concatenate([a, b[:, :2]], axis=-1); np.concatenate(a)
np.concatenate([a, b], axis=None); np.append(a, 1); np.append(a, b, 1); np.vstack([a, b[0]])
np.hstack([a, B]); np.dstack([a, b]); np.column_stack([a[0], b]); np.split(a, 3, axis=1)
np.array_split(a, 2); np.hsplit(a, [1]); np.vsplit(a, 3); np.sum(a, axis=0, keepdims=True)
np.mean(a, 1); np.max(a, axis=1); np.min(a); a.min(0, keepdims=True); a.var(); a.std(1, ddof=1)
np.var(a, axis=-1, keepdims=True); np.linalg.norm(a); np.linalg.norm(a, axis=1); a.cumsum(1)
np.sort(a, axis=0); np.sort(a, None); a.argmax(1); np.argsort(a); np.reshape(a, (9, 1))
a.flatten(); a.ravel(); a[None].squeeze(); np.expand_dims(a, 1); a.transpose(); a.copy()
np.stack([a, b]).transpose(1, -1, 0); np.transpose(np.stack([a, b]), (2, 0, 1)); a[None].mT
np.swapaxes(np.stack([a, b]), 0, -1); np.moveaxis(np.stack([a, b]), 0, 2); np.flip(a, 0)
np.broadcast_to(a, (2, 3, 3)); np.roll(a, 1, axis=1); np.tile(a, (2, 1)); a.repeat(2, axis=0)
np.take(a, [0, 0, 4]); np.take_along_axis(a, np.array([[0], [2], [2]]), 1); np.delete(a, 1, 0)
np.diag(a[0]); np.diag(a, 1); np.tril(a); np.triu(a, k=1); abs(a - 1); +a; a // 0.5; 2 // a
sum(a); sum([a, b]); max(a[0]); sorted(a[0]); [*reversed(a)]; a / len(a) / a.size / a.ndim
a if a[0, 0] - a[0, 0] else b; a if a[0, 0] else b; a.astype(float); (5 * a).astype(int)
np.float64(2) * a; a ** np.array([0, 1, 2]); a * [1, 2, 3]; np.zeros_like(a) + b; A[0, 0] in a
"""


@pytest.mark.parametrize("code", WORKING.strip().replace("\n", "; ").split("; "))
def test_common_code_works(code):
    agrees(eval(f"lambda a, b: {code}"))


# These write files, print, change NumPy's settings, or read memory that was never set.
UNSAFE = (
    "save",
    "set",
    "empty",
    "info",
    "show",
    "test",
    "load",
    "from",
    "genfrom",
    "put",
    "copyto",
)
CALLS = (
    lambda f: lambda a, b: f(a),
    lambda f: lambda a, b: f(a, b),
    lambda f: lambda a, b: f(A.copy(), b),
    lambda f: lambda a, b: f(a[0], b[0]),
    lambda f: lambda a, b: f([a, b]),
    lambda f: lambda a, b: f(a, 1),
    lambda f: lambda a, b: f(a, axis=-1),
)


def sweep(function):
    """Try each way of calling that gives numbers for arrays. Returns how many gave no error."""
    worked = 0
    for call in (call(function) for call in CALLS):
        try:
            numbers = np.asarray(call(A.copy(), B.copy()))
        except Exception:
            continue
        if numbers.dtype.kind not in "biuf" or not np.isfinite(numbers).all():
            continue
        try:
            call(Tensor(A), Tensor(B))
        except (TypeError, AttributeError) as error:
            with pytest.raises(type(error), match=REMEDY):
                raise
        except ValueError as error:  # NumPy 2.6's unwrap catches our error, and then has its own.
            with pytest.raises(TypeError, match=REMEDY):
                raise error.__context__ from None
        else:
            agrees(call)
            worked += 1
    return worked


@pytest.mark.filterwarnings("ignore")
def test_every_numpy_function_is_right_or_names_a_remedy():
    functions = [
        function
        for module in (np, np.linalg, np.fft)
        for name, function in vars(module).items()
        if not name.startswith(("_", *UNSAFE))
        and (isinstance(function, (np.ufunc, type(np.sum))) or name.startswith(("array", "as")))
    ]
    assert len(functions) > 300
    working = {function for function in functions if sweep(function)}
    assert len(working) > 80


@pytest.mark.filterwarnings("ignore")
def test_every_array_method_is_right_or_names_a_remedy():
    # item and tolist ask for plain numbers, as float does. conj(b) would mean out=b.
    skipped = ("_", "dump", "item", "to", "set", "conj")
    names = [name for name in dir(np.ndarray) if not name.startswith(skipped)]
    worked = [sweep(lambda a, *rest, n=name, **k: getattr(a, n)(*rest, **k)) for name in names]
    assert np.count_nonzero(worked) > 20


@pytest.mark.parametrize(
    "mistake",
    [
        np.array,
        lambda a: np.asarray(a, dtype=float),
        lambda a: np.array([a.sum(), a.max()]),
        lambda a: np.array([a.sum(), 1.0], dtype=object),
        lambda a: np.mean([a.sum(), a.max()]),
        lambda a: Tensor([a.sum(), a.max()]),
        lambda a: softmax([a.sum(), a.max()]),
        lambda a: a * [a.sum(), 1, 2],
        lambda a: A.dot(a),
        lambda a: softmax(A, temperature=a.sum()),
        lambda a: a * np.ma.masked_greater(A, 1),
        lambda a: np.dot(a, np.stack([a, a])),
        lambda a: np.exp(a, out=np.zeros((3, 3))),
        lambda a: np.add(a, 1, where=A > 1),
        lambda a: np.add.reduce(a),
        lambda a: np.sum(a, 0, float),
        lambda a: np.linalg.norm(a, 1),
        lambda a: np.maximum(a, 0),
        lambda a: np.einsum("ij,jk", a, a),
        lambda a: np.take(a, a),
        lambda a: operator.iadd(A.copy(), a),
        lambda a: operator.isub(a, 1),
        lambda a: operator.setitem(a, 0, 5),
        lambda a: operator.setitem(A.copy(), 0, a[0]),
        lambda a: setattr(a, "data", a - 1),
        lambda a: list(a.sum()),
        lambda a: a % 2,
        math.exp,
        entropy,
        Tensor,
    ],
)
def test_what_would_lose_a_gradient_names_a_remedy(mistake):
    with pytest.raises(TypeError, match=REMEDY):
        mistake(Tensor(A))


@pytest.mark.parametrize("dtype", [float, np.float32, int])
@pytest.mark.parametrize("index", [0, slice(None), [0, 1]])
def test_one_number_cannot_be_stored_in_an_array(dtype, index):
    array, loss = np.zeros(2, dtype), Tensor(A).sum()
    with pytest.raises((TypeError, ValueError)) as caught:
        array[index] = loss
    assert "float(x)" in str(caught.value.__cause__ or caught.value)
    array[index] = float(loss)
    assert array[0] == dtype(A.sum())


@pytest.mark.parametrize("bad", [None, [1, None], 1j, np.array([Tensor(1)].pop, object)])
def test_what_is_no_real_number_is_refused(bad):
    with pytest.raises(TypeError, match="real numbers"):
        Tensor(1) * bad


def test_a_mask_from_a_comparison():
    x = Tensor([0, 2, 4])
    mean = x[x != 0].mean()
    mean.backward()
    assert (float(mean), x.grad.tolist()) == (3, [0, 0.5, 0.5])


def test_truth_and_text_are_those_of_the_numbers():
    assert not Tensor(0) and Tensor([2])
    assert (f"{Tensor(1.234):.1f}", round(Tensor(1.26), 1), int(Tensor(2.5))) == ("1.2", 1.3, 2)
    with pytest.raises(ValueError, match=r"any\(\)"):
        bool(Tensor(A))


def test_equal_tensors_are_still_different_keys():
    assert len({Tensor(1), Tensor(1)}) == 2


def test_in_place_operators_extend_a_computation():
    def accumulate(a, b):
        total = a * 1
        total += b
        total -= total.max()
        total *= a
        total /= b
        total **= 2
        total @= b
        return total

    agrees(accumulate)


def test_another_name_for_a_tensor_changed_in_place_is_not_silently_stale():
    total = alias = Tensor(1) * 2
    total += 1
    for use in float, Tensor.exp, Tensor.backward, lambda x: x.data, lambda x: x > 0:
        with pytest.raises(ValueError, match=r"x = x \+ y"):
            use(alias)


def test_a_record_made_with_in_place_operators_can_be_read():
    total = Tensor(1) * 2
    total += 1
    assert [node.data for node in total.history()] == [1, 2, 3]


def test_masks_keep_float32():
    a = Tensor(A.astype(np.float32))
    for out in a * (a > 1), np.where(a > 1, a, 0), np.tril(a), a.std(), softmax(a, 2):
        assert out.dtype == np.float32


def test_a_math_function_cannot_drop_the_gradient():
    from math import log as ln

    x = Tensor(2.0)
    for use in lambda: x * math.exp(x), lambda: ln(x) + x, lambda: math.hypot(1, x):
        for _ in range(20):  # Python rewrites an instruction that has run several times.
            with pytest.raises(TypeError, match=r"math\.(exp|log|hypot) would lose.*float\(x\)"):
                use()
    assert math.exp(float(x)) == math.exp(x.item()) == math.exp(2)
    assert math.isclose(x, 2) and not math.isnan(x) and [*map(float, [x])] == [2]


def test_filling_an_array_cannot_drop_the_gradient():
    x, array = Tensor(2.0), np.zeros(2)
    for use in lambda: array.fill(x), lambda: np.fromiter([x, x], float), lambda: np.full(2, x):
        with pytest.raises((TypeError, ValueError)) as caught:
            use()
        assert "float(x)" in str(caught.value.__cause__ or caught.value)
