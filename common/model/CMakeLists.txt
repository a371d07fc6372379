# The timing model of a GPU, and the profiles that give it its numbers.

add_subdirectory(profile)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
streams_add_library(model SOURCES ${sources} LIBRARIES streams::profile)
streams_allow_inlining(model)
