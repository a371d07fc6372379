# Estimated: the card's figures are from its data sheet, and the link's and the host's are typical
# ones. Nobody has measured this machine. Every other key keeps its value from reference.profile.
version = 1
name = t4
source = estimated
description = A Tesla T4 on PCIe 3 x16, with two CPU cores as on Colab

device.count = 1
device.compute_major = 7
device.compute_minor = 5
device.multiprocessors = 40
device.threads_per_multiprocessor = 1024
device.blocks_per_multiprocessor = 16
device.shared_per_multiprocessor = 64 KiB
device.shared_per_block = 64 KiB
device.memory = 15 GiB
device.cache = 4 MiB
device.clock_mhz = 1590
kernel.memory_bandwidth = 250 GB/s            # of 320
kernel.lanes_per_multiprocessor = 64

link.upload = 12 GB/s
link.download = 13 GB/s
link.duplex = 10.5 GB/s
link.pageable_upload = 4.5 GB/s
link.pageable_cached = 8 GB/s
link.pageable_download = 4.5 GB/s
link.zero_copy = 11 GB/s
link.zero_copy_duplex = 10 GB/s
managed.fault_to_device = 4 GB/s
managed.fault_to_host = 4 GB/s
managed.prefetch = 11 GB/s
managed.prefetch_to_host = 11 GB/s

call.launch = 6 us
host.cores = 2
host.memory_bandwidth = 10 GB/s
