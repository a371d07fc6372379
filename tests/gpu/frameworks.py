#!/usr/bin/env python3
"""Records the Python programs of some files, and checks what streamscope says of each.

In such a file,
- `pair_NAME(faulty)` is a job with one fault, and its healthy twin. The line at fault ends in
  `# cause: ID WORD`. The first finding must be that one, name that line, and have that word in its
  fix. The twin gets no error and no warning. If the file imports torch and the cause is one of
  speed, the traces of PyTorch's own profiler must give the same verdicts.
- `healthy_NAME()` gets no error and no warning.
- `correct_NAME()` may be slow, and gets no error.
- `prepare()`, if there is one, starts the framework up. It runs beside other jobs; the rest does not.
"""
import argparse
import ast
import concurrent.futures
import dataclasses
import fcntl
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
            yield Job(file, node.name, "twin", profiled)


def perform(file: str, function: str, variant: str, folder: str, profile: str = "") -> None:
    """Runs in the job's own process. Starting up and shutting down would disturb another's timing."""
    with open(folder + "/turn", "a") as turn, open(folder + "/unfinished", "a") as unfinished:
        fcntl.flock(unfinished, fcntl.LOCK_SH)
        fcntl.flock(turn, fcntl.LOCK_SH)
        names = runpy.run_path(file)
        names.get("prepare", lambda: None)()
        if profile:
            import torch

            profiler = torch.profiler.profile(with_stack=True)
            profiler.prepare_trace()
        fcntl.flock(turn, fcntl.LOCK_EX)
        if profile:
            profiler.start_trace()
        names[function](*([] if variant == "plain" else [variant == "faulty"]))
        if profile:
            torch.cuda.synchronize()
        fcntl.flock(turn, fcntl.LOCK_UN)
        fcntl.flock(unfinished, fcntl.LOCK_EX)
    if profile:
        profiler.stop_trace()
        profiler.export_chrome_trace(profile)


def complaint(job: Job, report: dict[str, Any]) -> str:
    findings = [each for each in report["findings"] if each["severity"] != "note"]
    if job.function.startswith("correct_"):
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


def passes(streamscope: str, job: Job, folder: pathlib.Path) -> bool:
    trace = str(folder / f"{job.name()}.json")
    command = [sys.executable, __file__, "--job", str(job.file), job.function, job.variant, str(folder)]
    command = [*command, trace] if job.profiled else [streamscope, "run", "--quiet", "-o", trace, "--", *command]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        result = subprocess.run([streamscope, "explain", "--json", trace], capture_output=True, text=True)
    wrong = complaint(job, json.loads(result.stdout)) if result.returncode == 0 \
        else f"exit status {result.returncode}: {result.stderr}"
    print(f"FAILED {job.name()}: {wrong}" if wrong else f"ok     {job.name()}", flush=True)
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("streamscope")
    parser.add_argument("files", nargs="+", type=pathlib.Path)
    parser.add_argument("--only", default="", help="a pattern for the names of the jobs to run")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder for the traces")
    parser.add_argument("--at-once", type=int, default=min(os.cpu_count() or 1, 8),
                        help="how many jobs start up together; each holds up to 3 GiB of the GPU")
    options = parser.parse_args()
    for module in sorted(set().union(*map(imports_of, options.files))):
        if importlib.util.find_spec(module) is None:
            print(f"Skipped: {module} is not installed")
            return SKIPPED
    jobs = [job for file in options.files for job in jobs_in(file) if re.search(options.only, job.name())]
    if not jobs:
        sys.exit("there is no such job")
    with tempfile.TemporaryDirectory() as temporary, concurrent.futures.ThreadPoolExecutor(options.at_once) as pool:
        folder = options.keep or pathlib.Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        verdicts: list[bool] = []
        for first in range(0, len(jobs), options.at_once):
            together = jobs[first:first + options.at_once]
            verdicts += pool.map(lambda job: passes(options.streamscope, job, folder), together)
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        perform(*sys.argv[2:])
    else:
        sys.exit(main())
