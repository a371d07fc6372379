#!/usr/bin/env python3
"""Records PyTorch or CuPy at work and checks what streamscope finds.

Usage: frameworks.py STREAMSCOPE torch|cupy
"""
import importlib.util
import json
import subprocess
import sys
import tempfile

BATCHES = 24
ELEMENTS = 8 << 20


def torch_job(pinned):
    """Uploads batches with non_blocking=True in one stream while another computes on them."""
    import torch

    batches = [torch.full((ELEMENTS,), float(i), pin_memory=pinned) for i in range(BATCHES)]
    slots = [torch.empty(ELEMENTS, device="cuda") for _ in batches]
    weights = torch.eye(2048, device="cuda")
    results = [torch.empty(ELEMENTS // 2048, 2048, device="cuda") for _ in batches]
    copying, computing = torch.cuda.Stream(), torch.cuda.Stream()
    torch.cuda.synchronize()
    for batch, slot, result in zip(batches, slots, results):
        with torch.cuda.stream(copying):
            slot.copy_(batch, non_blocking=True)
        computing.wait_stream(copying)
        with torch.cuda.stream(computing):
            torch.mm(slot.view(-1, 2048), weights, out=result)
    torch.cuda.synchronize()
    assert results[-1][0, 0].item() == BATCHES - 1


def cupy_job(pinned):
    """The same with CuPy, which launches its kernels through the driver API."""
    import cupy
    import cupyx
    import numpy

    empty = cupyx.empty_pinned if pinned else numpy.empty
    batches = [empty(ELEMENTS, dtype="float32") for _ in range(BATCHES)]
    slots = [cupy.empty(ELEMENTS, dtype="float32") for _ in batches]
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
    grind = cupy.ElementwiseKernel(
        "", "float32 x", "for (int k = 0; k < 2000; ++k) x = x * 0.5f + 1", "grind")
    for batch in batches:
        batch[:] = 1
    for i, (batch, slot) in enumerate(zip(batches, slots)):
        with streams[i % 2] as stream:
            slot.data.copy_from_host_async(batch.ctypes.data, batch.nbytes, stream)
            grind(slot)
    cupy.cuda.Device().synchronize()
    assert float(slots[-1][0]) == 2


def findings(streamscope, framework, memory):
    with tempfile.TemporaryDirectory() as folder:
        trace = folder + "/trace.json"
        job = [sys.executable, __file__, "--job", framework, memory]
        subprocess.run([streamscope, "run", "-o", trace, "--", *job], check=True)
        return json.loads(subprocess.check_output([streamscope, "explain", "--json", trace]))["findings"]


def check(streamscope, framework):
    if importlib.util.find_spec(framework) is None:
        print(f"Skipped: {framework} is not installed")
        return 77
    failures = []
    if "pageable-copy" not in [f["id"] for f in findings(streamscope, framework, "pageable")]:
        failures.append("the unpinned version did not get pageable-copy")
    failures += [f"the pinned version got {f['id']}: {f['message']}"
                 for f in findings(streamscope, framework, "pinned")
                 if f["severity"] != "note" or f["id"] == "pageable-copy"]
    for failure in failures:
        print("FAILED:", failure)
    return 1 if failures else 0


if __name__ == "__main__":
    if sys.argv[1] == "--job":
        {"torch": torch_job, "cupy": cupy_job}[sys.argv[2]](sys.argv[3] == "pinned")
    else:
        sys.exit(check(*sys.argv[1:]))
