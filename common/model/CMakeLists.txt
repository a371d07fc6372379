# The timing model of a GPU, and the profiles that give it its numbers.

add_subdirectory(profile)
