# Estimated: the card's figures are from its data sheet, and the link's and the host's are typical
# ones. Nobody has measured this machine. Every other key keeps its value from reference.profile.
version = 1
name = geforce
source = estimated
description = A GeForce RTX 4070 on PCIe 4 x16, in a Linux desktop

device.count = 1
device.compute_major = 8
device.compute_minor = 9
device.multiprocessors = 46
device.threads_per_multiprocessor = 1536
device.blocks_per_multiprocessor = 24
device.shared_per_multiprocessor = 100 KiB
device.shared_per_block = 99 KiB
device.memory = 12 GiB
device.cache = 36 MiB
device.clock_mhz = 2475
device.copy_engines = 2
kernel.memory_bandwidth = 450 GB/s            # of 504

link.upload = 24 GB/s
link.download = 25 GB/s
link.duplex = 21 GB/s
link.pageable_upload = 12 GB/s
link.pageable_download = 12 GB/s
link.zero_copy = 22 GB/s
link.zero_copy_duplex = 19 GB/s
managed.fault_to_device = 7 GB/s
managed.fault_to_host = 7 GB/s
managed.prefetch = 22 GB/s

host.cores = 12
host.copy_bandwidth = 12 GB/s
