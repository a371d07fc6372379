"""A JAX job. frameworks.py says how to read this."""
import os

import jax

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # Other jobs use the GPU too.


def prepare() -> None:
    jax.devices()


def healthy_jax() -> None:
    def loss(weights: jax.Array, batch: jax.Array) -> jax.Array:
        return jax.numpy.square(jax.numpy.tanh(batch @ weights) @ weights).mean()

    step = jax.jit(lambda weights, batch: weights - 1e-3 * jax.grad(loss)(weights, batch))
    weights = batch = jax.numpy.full((4096, 4096), 1e-3)
    for _ in range(60):
        weights = step(weights, batch)
    weights.block_until_ready()
