# Estimated: the card's figures are from its data sheet, and the link's and the host's are typical
# ones. Nobody has measured this machine. Every other key keeps its value from reference.profile.
version = 1
name = wsl
source = estimated
description = A GeForce RTX 3060 on PCIe 4 x16 under WSL 2, with no concurrent managed access

device.count = 1
device.compute_major = 8
device.compute_minor = 6
device.multiprocessors = 28
device.threads_per_multiprocessor = 1536
device.blocks_per_multiprocessor = 16
device.shared_per_multiprocessor = 100 KiB
device.shared_per_block = 99 KiB
device.memory = 12 GiB
device.cache = 3 MiB
device.clock_mhz = 1777
device.copy_engines = 1
device.concurrent_managed_access = 0
kernel.memory_bandwidth = 320 GB/s            # of 360

latency.submit = 10 us
latency.submit_copy = 10 us
latency.wake_spinning = 10 us

link.upload = 24 GB/s
link.download = 25 GB/s
link.duplex = 21 GB/s
link.pageable_upload = 10 GB/s
link.pageable_download = 10 GB/s
link.zero_copy = 22 GB/s
link.zero_copy_duplex = 19 GB/s
managed.prefetch = 22 GB/s

call.launch = 8 us
call.copy = 8 us
host.cores = 8
