# Estimated: the card's figures are from its data sheet, and the link's and the host's are typical
# ones. Nobody has measured this machine. Every other key keeps its value from reference.profile.
version = 1
name = laptop
source = estimated
description = A GeForce RTX 3050 Laptop GPU on a narrow link, PCIe 3 x4

device.count = 1
device.compute_major = 8
device.compute_minor = 6
device.multiprocessors = 16
device.threads_per_multiprocessor = 1536
device.blocks_per_multiprocessor = 16
device.shared_per_multiprocessor = 100 KiB
device.shared_per_block = 99 KiB
device.memory = 4 GiB
device.cache = 2 MiB
device.clock_mhz = 1500
device.copy_engines = 2
kernel.memory_bandwidth = 170 GB/s            # of 192

link.upload = 3.2 GB/s
link.download = 3.3 GB/s
link.duplex = 2.9 GB/s
link.pageable_upload = 3.1 GB/s
link.pageable_download = 3.1 GB/s
link.zero_copy = 3 GB/s
link.zero_copy_duplex = 2.7 GB/s
managed.fault_to_device = 2.4 GB/s
managed.fault_to_host = 2.4 GB/s
managed.prefetch = 3.1 GB/s
managed.prefetch_to_host = 3.1 GB/s

host.cores = 8
host.memory_bandwidth = 25 GB/s
