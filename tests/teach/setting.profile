# The card of the lessons' questions: small and slow, so that they run quickly, and in round figures.
version = 1
name = questions
source = assumed
description = Two small cards, on whose links a million bytes take 1 ms

device.multiprocessors = 4
link.upload = 1 GB/s
link.download = 1 GB/s
link.duplex = 1 GB/s
link.pageable_download = 0.5 GB/s
managed.prefetch = 1 GB/s
managed.fault_to_device = 0.5 GB/s
