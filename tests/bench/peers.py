"""The course's trainings in PyTorch and JAX. Each starts from a copy of our model's weights."""

from time import perf_counter

import torch
from torch.nn import functional

torch.set_num_threads(1)


def torch_copy(model):
    return [torch.tensor(w.data, requires_grad=True) for w in model.parameters]


def torch_layers(x, parameters):
    for i in range(0, len(parameters) - 2, 2):
        x = functional.linear(x, *parameters[i : i + 2]).relu()
    return functional.linear(x, *parameters[-2:])


def torch_network(model, x, labels, lr, steps, by_hand=False):
    """(Seconds, final loss). Updating `by_hand` is less usual than torch.optim, but quicker."""
    parameters, x, labels = torch_copy(model), torch.from_numpy(x), torch.from_numpy(labels)
    optimizer = torch.optim.SGD(parameters, lr)
    started = perf_counter()
    for _ in range(steps):
        functional.cross_entropy(torch_layers(x, parameters), labels).backward()
        if by_hand:
            with torch.no_grad():
                for w in parameters:
                    w.sub_(w.grad, alpha=lr)
                    w.grad = None
        else:
            optimizer.step()
            optimizer.zero_grad()
    loss = functional.cross_entropy(torch_layers(x, parameters), labels).item()
    return perf_counter() - started, loss


def jax_network(model, x, labels, lr, steps):
    """(Seconds with compiling, final loss)."""
    import jax  # Here, so that PyTorch's sweep doesn't wait for it.

    jax.config.update("jax_enable_x64", True)

    def loss(parameters, h):
        for i in range(0, len(parameters), 2):
            h = (jax.nn.relu(h) if i else h) @ parameters[i].T + parameters[i + 1]
        return -jax.numpy.take_along_axis(jax.nn.log_softmax(h), labels[:, None], 1).mean()

    @jax.jit
    def train(parameters, x):
        def step(parameters, _):
            slopes = jax.grad(loss)(parameters, x)
            return [w - lr * g for w, g in zip(parameters, slopes, strict=True)], None

        return loss(jax.lax.scan(step, parameters, length=steps)[0], x)

    jax.clear_caches()
    started = perf_counter()
    final = float(train([w.data for w in model.parameters], x))
    return perf_counter() - started, final


def torch_scores(parameters, contexts):
    embeddings, *layers = parameters
    return torch_layers(functional.embedding(contexts, embeddings).flatten(1), layers)


def torch_learn(optimizer, batches, rate, steps):
    (group,) = optimizer.param_groups
    for step, (contexts, targets) in enumerate(batches):
        group["lr"] = rate * (1 - step / (steps + 1))
        functional.cross_entropy(torch_scores(group["params"], contexts), targets).backward()
        optimizer.step()
        optimizer.zero_grad()


def torch_language(model, batches, rate):
    """Seconds to train `model`, whose weights are then replaced by PyTorch's."""
    parameters = torch_copy(model)
    batches = [[*map(torch.from_numpy, batch)] for batch in batches]
    optimizer = torch.optim.Adam(parameters, rate, fused=True)
    started = perf_counter()
    torch_learn(optimizer, batches, rate, len(batches))
    seconds = perf_counter() - started
    for ours, theirs in zip(model.parameters, parameters, strict=True):
        ours.data = theirs.detach().numpy()
    return seconds
