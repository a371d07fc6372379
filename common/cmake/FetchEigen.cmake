# Puts Eigen into .deps/. As a script, it runs only when the simulator's cuBLAS is built.

include("${CMAKE_CURRENT_LIST_DIR}/Fetch.cmake")
streams_fetch(eigen PACKAGE libeigen3-dev FOLDER usr/include/eigen3)
