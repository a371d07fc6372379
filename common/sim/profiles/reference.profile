# The built-in profile. `make ship-profile` replaces this file with the figures that were measured
# on a GPU; until then every key has its value from assumed.profile.
version = 1
name = reference
