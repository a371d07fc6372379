# A card on a link like PCIe 3.
# Every other key keeps its value from reference.profile.
version = 1
name = slow-link
source = assumed
description = The reference profile with a link like PCIe 3 x16

link.upload = 12 GB/s
link.download = 13 GB/s
link.duplex = 11 GB/s
link.pageable_download = 10 GB/s
link.zero_copy = 11 GB/s
link.zero_copy_duplex = 11 GB/s
link.peer_staged = 10 GB/s
managed.prefetch = 10 GB/s
managed.prefetch_to_host = 10 GB/s
managed.fault_to_device = 5 GB/s
managed.fault_to_host = 5 GB/s
