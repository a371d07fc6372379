#!/usr/bin/env python3
"""Times training steps plainly, under `streamscope run`, and under PyTorch's profiler with stacks.

Usage: python_overhead.py STREAMSCOPE [ROUNDS]

Each way is a process, and they take turns on the GPU, so that its drift is the same for all. A figure is the median
difference from the plain step of the same round. A second plain process shows how much of that is noise.
"""
import importlib.util
import itertools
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
WARM_STEPS = 3
TINY = "300 tiny operators"
JOBS = ("ResNet-50", "GPT-2", TINY)


def milliseconds(step: Callable[[], None]) -> float:
    import torch

    start = time.perf_counter()
    step()
    torch.cuda.synchronize()
    return 1e3 * (time.perf_counter() - start)


def serve(way: str) -> None:
    """Runs in a process of its own, and times a step of each job that a line of input names."""
    import torch

    models = runpy.run_path(str(pathlib.Path(__file__).parent / "frameworks/torch_models.py"))
    state = torch.ones(1024, device="cuda")

    def tiny_step() -> None:
        for _ in range(300):
            state.add_(1)

    steps = dict(zip(JOBS, (models["resnet_step"](), models["gpt2_step"](), tiny_step)))
    for step in WARM_STEPS * list(steps.values()):
        milliseconds(step)
    if way == "profiled":
        profiler = torch.profiler.profile(with_stack=True)
        profiler.start()
    print(0, flush=True)
    for line in sys.stdin:
        milliseconds(tiny_step)  # Wakes the core up, and takes the GPU over from the last process.
        print(milliseconds(steps[line.strip()]), flush=True)
    os._exit(0)  # Stopping the profiler takes far longer than the steps.


def measure(streamscope: str, rounds: int) -> dict[str, dict[str, list[float]]]:
    """By job and way, a time for each round."""
    ways = {"plain": [], "recorded": [streamscope, "run", "--quiet", "--"], "profiled": [], "plain again": []}
    processes = {way: subprocess.Popen([*prefix, sys.executable, __file__, "--serve", way], text=True,
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE) for way, prefix in ways.items()}

    def answer(way: str) -> float:
        return float(processes[way].stdout.readline() or sys.exit(f"the {way} process has ended"))

    for way in ways:
        answer(way)
    times: dict[str, dict[str, list[float]]] = {job: {way: [] for way in ways} for job in JOBS}
    for job in JOBS:
        for order in itertools.islice(itertools.cycle(itertools.permutations(ways)), rounds):
            for way in order:
                print(job, file=processes[way].stdin, flush=True)
                times[job][way].append(answer(way))
    for process in processes.values():
        process.communicate()
    return times


def report(job: str, times: dict[str, list[float]]) -> bool:
    plain = statistics.median(times["plain"])
    added = {way: statistics.median(a - b for a, b in zip(each, times["plain"])) for way, each in times.items()}
    misses = [f"over {MOST_OF_PROFILERS:.0%} of the profiler's"] * (
        added["recorded"] > MOST_OF_PROFILERS * added["profiled"])
    misses += [f"over {MOST_SLOWDOWN:.0%}"] * (job != TINY and added["recorded"] > MOST_SLOWDOWN * plain)
    figures = [f"{way} {more:+.2f} ({more / plain:+.1%})" for way, more in added.items() if way != "plain"]
    print(f"{job}: {plain:.2f} ms plain", *figures, *(f"MISSED: {each}" for each in misses), sep="; ")
    return not misses


def main(streamscope: str, rounds: str = "24") -> int:
    for module in ("torch", "torchvision", "transformers"):
        if importlib.util.find_spec(module) is None:
            print(f"Skipped: {module} is not installed")
            return 77
    met = [report(job, times) for job, times in measure(streamscope, int(rounds)).items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--serve":
        serve(sys.argv[2])
    else:
        sys.exit(main(*sys.argv[1:]))
