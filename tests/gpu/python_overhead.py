#!/usr/bin/env python3
"""Times training steps plainly, under `streamscope run`, and under PyTorch's profiler with stacks.

Usage: python_overhead.py STREAMSCOPE [ROUNDS]
"""
import importlib.util
import json
import os
import pathlib
import runpy
import statistics
import subprocess
import sys
import time
from typing import Callable

MOST_SLOWDOWN = 0.02
MOST_OF_PROFILERS = 0.5
TIMED_STEPS = 11


def median_ms(step: Callable[[], None]) -> float:
    import torch

    times = []
    for _ in range(TIMED_STEPS):
        start = time.perf_counter()
        step()
        torch.cuda.synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def measure(also_profiled: bool) -> None:
    """Runs in a process of its own. The profiler comes last, since it leaves CUPTI attached."""
    import torch

    models = runpy.run_path(str(pathlib.Path(__file__).parent / "frameworks/torch_models.py"))
    state = torch.ones(1024, device="cuda")

    def tiny_step() -> None:
        for _ in range(300):
            state.add_(1)

    steps = {"ResNet-50": models["resnet_step"](), "GPT-2": models["gpt2_step"](), "300 tiny operators": tiny_step}
    results = [{name: median_ms(step) for name, step in steps.items()}]
    if also_profiled:
        profiler = torch.profiler.profile(with_stack=True)
        profiler.start()
        results.append({name: median_ms(step) for name, step in steps.items()})
    print(json.dumps(results), flush=True)
    os._exit(0)  # Stopping the profiler takes far longer than the steps.


def main(streamscope: str, rounds: str = "3") -> int:
    for module in ("torch", "torchvision", "transformers"):
        if importlib.util.find_spec(module) is None:
            print(f"Skipped: {module} is not installed")
            return 77
    runs = []
    for _ in range(int(rounds)):
        commands = [[sys.executable, __file__, "--measure", "profiled"],
                    [streamscope, "run", "--quiet", "--", sys.executable, __file__, "--measure"]]
        runs.append([times for each in commands for times in json.loads(subprocess.check_output(each))])
    met = True
    for name in runs[0][0]:
        plain, profiled, recorded = (statistics.median(run[way][name] for run in runs) for way in range(3))
        misses = [f"over {MOST_OF_PROFILERS:.0%} of the profiler's"] * (
            recorded - plain > MOST_OF_PROFILERS * (profiled - plain))
        misses += [f"over {MOST_SLOWDOWN:.0%}"] * ("tiny" not in name and recorded > (1 + MOST_SLOWDOWN) * plain)
        print(f"{name}: {plain:.2f} ms plain, {recorded:.2f} recorded ({recorded / plain - 1:+.1%}), "
              f"{profiled:.2f} profiled ({profiled / plain - 1:+.1%})", *(f"; MISSED: {each}" for each in misses))
        met = met and not misses
    return 0 if met else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--measure":
        measure(len(sys.argv) > 2)
    else:
        sys.exit(main(*sys.argv[1:]))
