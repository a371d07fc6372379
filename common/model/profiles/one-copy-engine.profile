# A card whose uploads and downloads take turns, as on many laptops.
# Every other key keeps its value from reference.profile.
version = 1
name = one-copy-engine
source = assumed
description = The reference profile with one device and one copy engine

device.count = 1
device.copy_engines = 1
