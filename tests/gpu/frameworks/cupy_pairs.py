"""A CuPy job, which launches through the driver API. frameworks.py says how to read this."""
import cupy
import cupyx
import numpy

BATCHES = 24
ELEMENTS = 8 << 20


def pair_cupy_upload(faulty: bool) -> None:
    batch = (numpy.empty if faulty else cupyx.empty_pinned)(ELEMENTS, dtype="float32")
    batch[:] = 1
    slots = [cupy.empty(ELEMENTS, dtype="float32") for _ in range(BATCHES)]
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
    grind = cupy.ElementwiseKernel("", "float32 x", "for (int k = 0; k < 2000; ++k) x = x * 0.5f + 1", "grind")
    for i, slot in enumerate(slots):
        with streams[i % 2] as stream:
            slot.data.copy_from_host_async(batch.ctypes.data, batch.nbytes, stream)  # cause: pageable-copy Pin
            grind(slot)
    cupy.cuda.Device().synchronize()
    assert float(slots[-1][0]) == 2
