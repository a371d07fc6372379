#!/usr/bin/env python3
"""Writes one student's edition of the capstone, and prints the faults that it planted.

An edition has a model of its own, in driver.cu, reference.cu and starter.cu. The starter is the
reference with six faults. The files in the course are the edition of an empty seed and student.
"""

import argparse
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, TypeVar

HERE = Path(__file__).resolve().parent
ASSIGNMENT = HERE.parents[3] / "lessons" / HERE.name / "assignment"
TOWERS = "abc"
DEPTH = 4
CROSSINGS = 4

T = TypeVar("T")


class Dice:
    """Draws from a hash, so that an edition is the same under every version of Python."""

    def __init__(self, seed: str, student: str) -> None:
        self.state = f"{seed}\0{student}".encode(errors="surrogateescape")

    def roll(self, sides: int) -> int:
        self.state = hashlib.sha256(self.state).digest()
        return int.from_bytes(self.state, "big") % sides

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.roll(len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.roll(len(left))) for _ in items]


@dataclass
class Layer:
    tower: str
    level: int
    kernel: str
    other: Optional[str] = None  # The tower whose tensor of the level before it also reads.

    def launch(self) -> str:
        inputs = [f"{tower}[{self.level - 1}].data" for tower in (self.tower, self.other) if tower]
        arguments = ", ".join(inputs if self.level else ["input"])
        return (
            f"  {self.kernel}<<<1, width, 0, stream_{self.tower}>>>"
            f"({arguments}, {self.tower}[{self.level}].data);\n"
        )

    def formula(self) -> str:
        inputs = [f"{tower}{self.level - 1}" for tower in (self.tower, self.other) if tower]
        arguments = ", ".join(inputs if self.level else ["input"])
        name = f"{self.tower}{self.level}"
        return f"  const Word {name} = apply(key, Step::{self.kernel}, {arguments});\n"


def record(tower: str, level: int) -> str:
    return f"  CUDA_CHECK(cudaEventRecord({tower}[{level}].ready, stream_{tower}));\n"


def wait(waiter: str, tower: str, level: int) -> str:
    return f"  CUDA_CHECK(cudaStreamWaitEvent(stream_{waiter}, {tower}[{level}].ready));\n"


def draw_model(dice: Dice) -> list[Layer]:
    """Every model takes the same time. No tensor crosses to two towers, so each wait is needed."""
    model = [
        Layer(tower, level, dice.pick(["dense", "normalize", "attend", "pool"]))
        for level in range(DEPTH)
        for tower in TOWERS
    ]
    crossings: list[Layer] = []
    for layer in dice.shuffled(model[len(TOWERS) :]):
        taken = [it.other for it in crossings if it.level == layer.level]
        free = [tower for tower in TOWERS if tower != layer.tower and tower not in taken]
        if free and len(crossings) < CROSSINGS:
            layer.kernel, layer.other = dice.pick(["gate", "blend"]), dice.pick(free)
            crossings.append(layer)
    return model


def launches_of(model: list[Layer]) -> str:
    text = "  const Word* input = service.input.data;\n"
    for i, tower in enumerate(TOWERS):
        text += f"  const auto& {tower} = service.towers[{i}].tensors;\n"
    for i, tower in enumerate(TOWERS):
        text += f"  cudaStream_t stream_{tower} = service.towers[{i}].stream;\n"
    crossing = {(it.other, it.level - 1) for it in model}
    for layer in model:
        text += "\n" if layer.tower == TOWERS[0] else ""
        text += wait(layer.tower, layer.other, layer.level - 1) if layer.other else ""
        text += layer.launch()
        if (layer.tower, layer.level) in crossing or layer.level == DEPTH - 1:
            text += record(layer.tower, layer.level)
    return text


def formulas_of(model: list[Layer]) -> str:
    total = " + ".join(f"{tower}{DEPTH - 1}" for tower in TOWERS)
    return "".join(layer.formula() for layer in model) + f"  return {total};\n"


@dataclass
class Fault:
    name: str
    finding: str  # What streamscope calls it.
    edits: dict[str, str]  # Text that the reference holds once, and what replaces it.
    clashes: tuple[str, ...] = ()  # Faults that would hide it, or that edit the same text.


def tower_faults(model: list[Layer], dice: Dice) -> tuple[list[Fault], list[Fault]]:
    """The wrong ones lie before the last level, and the slow ones where they cannot hide those."""
    victim = dice.pick([it for it in model if it.other and it.level < DEPTH - 1])
    tower, other, level = victim.tower, str(victim.other), victim.level - 1
    (third,) = set(TOWERS) - {tower, other}
    source = next(it for it in model if (it.tower, it.level) == (other, level))
    waiting, recording = wait(tower, other, level), record(other, level)
    wrong = [
        Fault("missing-wait", "race", {waiting: ""}),
        Fault("early-record", "race", {source.launch() + recording: recording + source.launch()}),
        Fault("late-record", "wait-before-record", {recording: "", waiting: waiting + recording}),
    ]

    last = dice.pick(model[-2:])
    launch = last.launch()
    own = f"stream_{third} = service.towers[{TOWERS.index(third)}]"
    shared = f"stream_{third} = service.towers[{TOWERS.index(other)}]"
    slow = [
        Fault("shared-stream", "same-stream", {own: shared}),
        Fault("needless-wait", "event-wait", {launch: wait(last.tower, "a", DEPTH - 1) + launch}),
        Fault("no-stream", "default-stream", {launch: re.sub(", 0, stream_.", "", launch)}),
    ]
    return wrong, slow


LOAD = """\
  CUDA_CHECK(cudaMemcpyAsync(service.weights, weights, weight_rows * tensor_bytes,
                             cudaMemcpyHostToDevice, service.trunk));
"""
LOAD_BY_ROWS = """\
  for (std::size_t row = 0; row < weight_rows; ++row) {
    CUDA_CHECK(cudaMemcpyAsync(service.weights + row * width, weights + row * width, tensor_bytes,
                               cudaMemcpyHostToDevice, service.trunk));
  }
"""
DOWNLOAD = """\
  CUDA_CHECK(cudaMemcpyAsync(slot.answers, slot.device_answers, tensor_bytes,
                             cudaMemcpyDeviceToHost, service.download));
"""
BLOCKING_DOWNLOAD = """\
  CUDA_CHECK(cudaMemcpy(slot.answers, slot.device_answers, tensor_bytes, cudaMemcpyDeviceToHost));
"""
COMPUTED = "  CUDA_CHECK(cudaEventRecord(slot.computed, service.trunk));\n"
BILL = "  CUDA_CHECK(cudaLaunchHostFunc(service.download, bill_slot, &slot));\n"
HEAD = "  run_head(service, slot);\n"
AWAIT = "  CUDA_CHECK(cudaEventSynchronize(slot.done));\n"
REPLY = "  reply(slot.batch, slot.answers);\n"

WRONG = [
    Fault("upload-not-awaited", "race", {"trunk, slot.uploaded": "upload, slot.uploaded"}),
    Fault(
        "download-too-soon",
        "race",
        {"download, slot.computed": "download, slot.uploaded"},
        ("sync-each-batch", "blocking-download"),
    ),
    Fault("reply-too-soon", "host-race", {AWAIT + REPLY: REPLY + AWAIT}, ("blocking-download",)),
    Fault(
        "count-for-bytes",
        "unwritten-read",
        {"memory, 0, tensor_bytes,": "memory, 0, width,"},
        ("upload-not-awaited", "outside-the-capture"),
    ),
    Fault(
        "free-too-soon",
        "race",
        {"cudaFreeAsync(sum, service.trunk)": "cudaFreeAsync(sum, service.upload)"},
        ("free-each-batch",),
    ),
    Fault(
        "outside-the-capture",
        "capture-escape",
        {"decode<<<1, width, 0, service.trunk": "decode<<<1, width, 0, service.upload"},
    ),
]
SLOW = [
    Fault("blocking-download", "host-sync", {DOWNLOAD: BLOCKING_DOWNLOAD}),
    Fault(
        "sync-each-batch",
        "host-sync",
        {COMPUTED: COMPUTED + "  CUDA_CHECK(cudaStreamSynchronize(service.trunk));\n"},
    ),
    Fault(
        "free-each-batch",
        "implicit-sync",
        {
            "cudaMallocAsync(&sum, tensor_bytes, service.trunk)": "cudaMalloc(&sum, tensor_bytes)",
            "cudaFreeAsync(sum, service.trunk)": "cudaFree(sum)",
        },
    ),
    Fault("row-by-row", "small-copies", {LOAD: LOAD_BY_ROWS}),
    Fault(
        "bill-in-the-trunk",
        "host-function",
        {BILL: "", HEAD: HEAD + BILL.replace("download", "trunk")},
    ),
]


def draw_faults(wrong: list[Fault], slow: list[Fault], dice: Dice) -> list[Fault]:
    """Three of each kind. One of each is in the towers, which a classmate's file cannot supply."""
    while True:
        faults = [dice.pick(wrong), *dice.shuffled(WRONG)[:2]]
        faults += [dice.pick(slow), *dice.shuffled(SLOW)[:2]]
        if not any(one.name in other.clashes for one in faults for other in faults):
            return faults


def planted(source: str, faults: list[Fault]) -> str:
    for fault in faults:
        for old, new in fault.edits.items():
            if source.count(old) != 1:
                raise SystemExit(f"for {fault.name}, reference.cu must hold this once: {old!r}")
            source = source.replace(old, new)
    return source


def rewritten(path: Path, edition: str, function: str, body: str) -> str:
    """The file with the edition's mark, and with `body` in `function`."""
    text = path.read_text(encoding="utf-8")
    changes = {r"(/// Edition: )\w+": edition, rf"({function}\(.*{{\n)(?: .*\n|\n)*": body}
    for pattern, new in changes.items():
        text, count = re.subn(pattern, "\\g<1>" + new, text)
        if count != 1:
            raise SystemExit(f"{path} must match this once: {pattern!r}")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("seed", help="the instructor's secret")
    parser.add_argument("student", help="the id in the roster, or a group's name")
    parser.add_argument("--each", action="store_true", help="also write every fault alone")
    arguments = parser.parse_args()

    dice = Dice(arguments.seed, arguments.student)
    edition = f"{dice.roll(16**8):08x}"
    model = draw_model(dice)
    wrong, slow = tower_faults(model, dice)
    faults = draw_faults(wrong, slow, dice)
    reference = rewritten(HERE / "reference.cu", edition, "void run_towers", launches_of(model))
    driver = rewritten(ASSIGNMENT / "driver.cu", edition, "Word towers", formulas_of(model))
    files = {
        "driver.cu": driver,
        "reference.cu": reference,
        "starter.cu": planted(reference, faults),
    }
    if arguments.each:
        faults = wrong + WRONG + slow + SLOW
        files.update({f"{it.name}.cu": planted(reference, [it]) for it in faults})

    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (arguments.out / name).write_text(text, encoding="utf-8")
    for fault in faults:
        print(fault.name, fault.finding)


if __name__ == "__main__":
    main()
