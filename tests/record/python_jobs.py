"""Small PyTorch-like programs for the mock driver, chosen by the arguments.

A line that a test looks for ends in a `# mark:` comment.
"""
import contextlib
import ctypes
import sys
import threading
from ctypes import c_int64, c_size_t, c_void_p
from typing import Iterator

torch, allocator, cuda = (ctypes.CDLL(name) for name in ("libtorch_cpu.so", "libc10_cuda.so", "libcuda.so.1"))
BLOCK = 1024
DEFAULT_STREAM = c_void_p()

# What the framework's own files would hold.
library = {"allocator": allocator}
exec(compile("def launch(*arguments): allocator.launch(*arguments)", "/site-packages/torch/nn.py", "exec"), library)
exec(compile("def backward(): allocator.launch(0, None, None, None, None); allocator.run_backward(b'MmBackward0')",
             "/site-packages/torch/autograd/__init__.py", "exec"), library)


@contextlib.contextmanager
def operator(name: str, scope: int = 0) -> Iterator[None]:
    torch.enter(name.encode(), scope)
    yield
    torch.leave()


def new_stream() -> c_void_p:
    stream = c_void_p()
    cuda.cuStreamCreateWithPriority(ctypes.byref(stream), 1, 0)
    return stream


def wait_stream(waiting: c_void_p, awaited: c_void_p) -> None:
    event = c_void_p()
    cuda.cuEventCreate(ctypes.byref(event), 2)
    cuda.cuEventRecord(event, awaited)
    cuda.cuStreamWaitEvent(waiting, event, 0)


def new_block(number: int) -> c_void_p:
    block = c_void_p(segment.value + number * BLOCK)
    allocator.report_block(block, c_int64(BLOCK))
    return block


def free(block: c_void_p) -> None:
    allocator.report_block(block, c_int64(-BLOCK))


def product(stream: c_void_p, number: int, source: c_void_p = None, unused: c_void_p = None) -> c_void_p:
    with operator("aten::matmul"), operator("aten::mm"):
        result = new_block(number)
        library["launch"](0, stream, source, result, unused)  # mark: product
    return result


def add_to(stream: c_void_p, tensor: c_void_p) -> None:
    with operator("aten::add_"):
        library["launch"](1, stream, tensor, tensor, None)  # mark: add


def lines() -> None:
    with operator("Optimizer.step", 7):
        for _ in range(2):
            tensor = product(DEFAULT_STREAM, 0)  # mark: first
            product(DEFAULT_STREAM, 1)  # mark: second
    worker = threading.Thread(target=add_to, args=(DEFAULT_STREAM, tensor))
    worker.start()
    worker.join()
    exec(compile("\n\ncuda.cuStreamSynchronize(None)", "größe.py", "exec"))
    with operator("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 7):
        pass
    library["backward"]()  # mark: backward
    print(torch.reported_bytes())


def consume(ordered: bool) -> None:
    side = new_stream()
    tensor = product(side, 0)
    if ordered:
        wait_stream(DEFAULT_STREAM, side)
    product(DEFAULT_STREAM, 1, tensor)


def reuse(ordered: bool) -> None:
    side = new_stream()
    tensor = product(side, 0)
    wait_stream(DEFAULT_STREAM, side)
    product(DEFAULT_STREAM, 1, tensor)
    free(tensor)
    if ordered:
        cuda.cuStreamSynchronize(DEFAULT_STREAM)  # As the allocator does after record_stream.
    product(side, 0)


def update(ordered: bool) -> None:
    weights, side = product(DEFAULT_STREAM, 0), new_stream()
    wait_stream(side, DEFAULT_STREAM)
    product(side, 1, weights)
    product(DEFAULT_STREAM, 2, weights)  # Two streams may read one tensor at once.
    if ordered:
        wait_stream(DEFAULT_STREAM, side)
    add_to(DEFAULT_STREAM, weights)


def left_on_the_stack() -> None:
    tensor = product(new_stream(), 0, unused=c_void_p(12345))
    product(DEFAULT_STREAM, 1, unused=tensor)


cuda.cuInit(0)
segment = c_void_p()
cuda.cuMemAlloc_v2(ctypes.byref(segment), c_size_t(16 * BLOCK))
globals()[sys.argv[1]](*(each == "ordered" for each in sys.argv[2:]))
cuda.cuCtxSynchronize()
