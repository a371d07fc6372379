#!/usr/bin/env python3
"""Records the Python programs of some files, and checks what streamscope says of each.

In such a file,
- `pair_NAME(faulty)` is a job with one fault, and its healthy twin. The line at fault ends in
  `# cause: ID WORD`. The first finding must be that one, name that line, and have that word in its
  fix. The twin gets no error and no warning. If the file imports torch and the cause is one of
  speed, the traces of PyTorch's own profiler must give the same verdicts. A pair whose cause is
  `host-race` is watched, as only that shows the host's accesses.
- `healthy_NAME()` gets no error and no warning.
- `correct_NAME()` may be slow, and gets no error.
- `prepare()`, if there is one, starts the framework up. It runs beside other jobs, as the file's top level and
  `correct_NAME()` do; the rest has the GPU to itself. The top level must leave the GPU alone.
"""
import argparse
import ast
import concurrent.futures
import contextlib
import dataclasses
import importlib.util
import json
import os
import pathlib
import re
import runpy
import subprocess
import sys
import tempfile
from typing import Any, Iterator

SKIPPED = 77
PAUSED = "frameworks.py: paused"
RACES = ("race", "host-race")


@dataclasses.dataclass(frozen=True)
class Job:
    file: pathlib.Path
    function: str
    variant: str = "plain"  # Or "faulty" or "twin".
    profiled: bool = False
    cause: str = ""
    word: str = ""
    line: int = 0

    def name(self) -> str:
        return f"{self.function}.{self.variant}" + (".profiled" if self.profiled else "")

    def is_watched(self) -> bool:
        return self.cause == "host-race"


def is_timed(function: str) -> bool:
    return not function.startswith("correct_")


def imports_of(file: pathlib.Path) -> set[str]:
    return set(re.findall(r"^(?:import|from) (\w+)", file.read_text(), re.MULTILINE))


def jobs_in(file: pathlib.Path) -> Iterator[Job]:
    lines = file.read_text().splitlines()
    for node in ast.parse(file.read_text()).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        if node.name.startswith(("healthy_", "correct_")):
            yield Job(file, node.name)
        if not node.name.startswith("pair_"):
            continue
        marks = [(number, mark) for number in range(node.lineno, (node.end_lineno or 0) + 1)
                 if (mark := re.search(r"# cause: (\S+) *(.*)", lines[number - 1]))]
        if len(marks) != 1:
            sys.exit(f"{file}: {node.name} needs exactly one line with `# cause: ID WORD`")
        line, mark = marks[0]
        for profiled in [False] + [True] * ("torch" in imports_of(file) and mark[1] not in RACES):
            yield Job(file, node.name, "faulty", profiled, mark[1], mark[2], line)
            yield Job(file, node.name, "twin", profiled, mark[1])


def pause() -> None:
    """Tells main() that one stage of the job is over, and waits until the next may begin."""
    print("\n" + PAUSED, flush=True)
    sys.stdin.readline()


def perform(file: str, function: str, variant: str, profile: str = "") -> None:
    """Runs in the job's own process."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[len(cores) // 4:])  # The rest are for the job that is being timed.
    names = runpy.run_path(file)
    if "torch" in imports_of(pathlib.Path(file)):
        import torch._dynamo  # An optimizer's first step would, and it takes seconds.
    os.sched_setaffinity(0, cores)
    pause()
    if "torch" in imports_of(pathlib.Path(file)):
        torch.cuda.synchronize()
    names.get("prepare", lambda: None)()
    if profile:
        profiler = torch.profiler.profile(with_stack=True)
        profiler.prepare_trace()
    if is_timed(function):
        pause()
    if profile:
        profiler.start_trace()
    names[function](*([] if variant == "plain" else [variant == "faulty"]))
    if profile:
        torch.cuda.synchronize()
    pause()
    if profile:
        profiler.stop_trace()
        profiler.export_chrome_trace(profile)
        os._exit(0)  # PyTorch takes long to shut down.


def complaint(job: Job, report: dict[str, Any]) -> str:
    findings = [each for each in report["findings"] if each["severity"] != "note"]
    if not is_timed(job.function):
        findings = [each for each in findings if each["severity"] == "error"]
    first = f"{findings[0]['id']}: {findings[0]['message']} {findings[0]['fix']}" if findings else ""
    if report["operations"] == 0:
        return "no work was recorded"
    if job.variant != "faulty":
        return first
    # PyTorch's profiler knows only the line at which a function begins.
    place = "" if job.profiled else rf"{re.escape(job.file.name)}:{job.line}\b"
    if findings and findings[0]["id"] == job.cause and job.word in findings[0]["fix"] \
            and re.search(place, findings[0]["message"]):
        return ""
    return f"expected {job.cause} at line {job.line}, got {first or 'nothing'}"


class Run:
    """A job's process, which does its imports and then waits to be told to go on."""

    def __init__(self, streamscope: str, job: Job, folder: pathlib.Path) -> None:
        self.streamscope, self.job, self.trace = streamscope, job, str(folder / f"{job.name()}.json")
        command = [sys.executable, __file__, "--job", str(job.file), job.function, job.variant]
        recorder = ["check"] if job.is_watched() else ["run", "--quiet"]
        command = [*command, self.trace] if job.profiled else [streamscope, *recorder, "-o", self.trace, "--", *command]
        self.errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors,
                                        bufsize=0)

    def await_pause(self) -> None:
        while self.process.stdout.readline() not in (b"", f"{PAUSED}\n".encode()):
            continue

    def go_on(self) -> None:
        with contextlib.suppress(BrokenPipeError):  # passes() tells why it has ended.
            self.process.stdin.write(b"\n")
        self.await_pause()

    def start_up(self) -> None:
        self.await_pause()
        self.go_on()

    def passes(self) -> bool:
        self.process.communicate()
        self.errors.seek(0)
        wrong = f"exit status {self.process.returncode}: {self.errors.read()}"
        if self.process.returncode == (1 if self.job.is_watched() and self.job.variant == "faulty" else 0):
            result = subprocess.run([self.streamscope, "explain", "--json", self.trace], capture_output=True, text=True)
            wrong = complaint(self.job, json.loads(result.stdout)) if result.returncode == 0 else result.stderr
        print(f"FAILED {self.job.name()}: {wrong}\n" if wrong else f"ok     {self.job.name()}\n", end="", flush=True)
        return not wrong


def run_all(streamscope: str, jobs: list[Job], folder: pathlib.Path, at_once: int) -> list[bool]:
    """Takes the jobs in groups. One group starts up on the GPU while the last shuts down. Then each of its jobs
    has the GPU to itself, while the next group does its imports."""
    def start(first: int) -> list[Run]:
        return [Run(streamscope, job, folder) for job in jobs[first:first + at_once]]

    verdicts: list[concurrent.futures.Future[bool]] = []
    with concurrent.futures.ThreadPoolExecutor(2 * at_once) as pool:
        coming = start(0)
        while group := coming:
            concurrent.futures.wait(verdicts + [pool.submit(run.start_up) for run in group])
            coming = start(len(verdicts) + len(group))
            for run in group:
                if is_timed(run.job.function):
                    run.go_on()
            verdicts += [pool.submit(run.passes) for run in group]
    return [verdict.result() for verdict in verdicts]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("streamscope")
    parser.add_argument("files", nargs="+", type=pathlib.Path)
    parser.add_argument("--only", default="", help="a pattern for the names of the jobs to run")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder for the traces")
    parser.add_argument("--at-once", type=int, default=min(os.cpu_count() or 1, 16),
                        help="how many jobs start up together; twice as many hold memory on the GPU")
    options = parser.parse_args()
    for module in sorted(set().union(*map(imports_of, options.files))):
        if importlib.util.find_spec(module) is None:
            print(f"Skipped: {module} is not installed")
            return SKIPPED
    jobs = [job for file in options.files for job in jobs_in(file) if re.search(options.only, job.name())]
    if not jobs:
        sys.exit("there is no such job")
    jobs.sort(key=lambda job: job.variant != "plain")  # Those that are slow to start do so together.
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or pathlib.Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        verdicts = run_all(options.streamscope, jobs, folder, options.at_once)
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        perform(*sys.argv[2:])
    else:
        sys.exit(main())
