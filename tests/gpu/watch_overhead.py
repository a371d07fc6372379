#!/usr/bin/env python3
"""Times a ResNet-50 training step: plain, under PyTorch's stream sanitizer, and watched.

Usage: watch_overhead.py BUILD

Exits with 1 if a watched step in one stream is slower than under the sanitizer, or if `check` does
not pass it. With a second stream in each step, the patches never come out.
"""

import os
import statistics
import subprocess
import sys
import time

BATCH, WARM_STEPS = 32, 4
TIMED_STEPS = {1: 10, 2: 3}  # By streams.


def train(streams: int) -> None:
    """Warms up, waits for a line of input, and prints the median step in milliseconds."""
    import torch
    import torchvision

    model = torchvision.models.resnet50().cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    images = torch.randn(BATCH, 3, 224, 224, device="cuda")
    labels = torch.randint(0, 1000, (BATCH,), device="cuda")
    side, counter = torch.cuda.Stream(), torch.zeros(1, device="cuda")

    def step() -> float:
        start = time.perf_counter()
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(images), labels).backward()
        optimizer.step()
        if streams > 1:
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                counter.add_(1)
        torch.cuda.synchronize()
        return 1000 * (time.perf_counter() - start)

    for _ in range(WARM_STEPS):
        step()
    for _ in range(32):  # A watched run holds its first syncs back.
        torch.cuda.synchronize()
    print("ready", flush=True)
    input()
    print(statistics.median(step() for _ in range(TIMED_STEPS[streams])), flush=True)


def main(build: str) -> int:
    job = [sys.executable, __file__, "--train"]
    check = [f"{build}/bin/streamscope", "check", "--"]
    runs = {
        "plain": ([*job, "1"], {}),
        "stream sanitizer": ([*job, "1"], {"TORCH_CUDA_SANITIZER": "1"}),
        "watched": ([*check, *job, "1"], {}),
        "watched, two streams": ([*check, *job, "2"], {}),
    }
    processes = {
        name: subprocess.Popen(
            command, env=os.environ | more, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        for name, (command, more) in runs.items()
    }
    for name, process in processes.items():
        if process.stdout.readline() != "ready\n":
            sys.exit(f"the run '{name}' did not start")
    times = {}
    for name, process in processes.items():
        figure, _, report = process.communicate("\n")[0].partition("\n")
        times[name] = float(figure)
        print(f"{name}: {times[name]:.1f} ms a step, status {process.returncode}", flush=True)
        print(report, end="", file=sys.stderr, flush=True)
    return int(processes["watched"].returncode != 0 or times["watched"] > times["stream sanitizer"])


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[1] == "--train":
        train(int(sys.argv[2]))
    elif len(sys.argv) == 2:
        sys.exit(main(sys.argv[1]))
    else:
        sys.exit(__doc__)
