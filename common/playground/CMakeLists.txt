# The site's playground. Its engine is built for this machine only to be tested; web/ builds it for a browser.
if(NOT STREAMS_TOOLS)
  return()
endif()

set(CARDS "")
foreach(card "reference=H100" "h200=H200" "t4=T4 (estimated)" "geforce=RTX 4070 (estimated)"
             "laptop=Laptop, narrow link (estimated)" "one-copy-engine=H100 with one copy engine")
  string(REGEX MATCH "(.*)=(.*)" card "${card}")
  cmake_path(SET file NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../model/profiles/${CMAKE_MATCH_1}.profile")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND CARDS "{\"${CMAKE_MATCH_2}\", R\"profile(${text})profile\"},\n")
endforeach()
configure_file(src/cards.hpp.in cards.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
streams_add_library(playground SOURCES ${sources} LIBRARIES streams::analyze PRIVATE_LIBRARIES streams::fmt)
target_include_directories(streams_playground PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(streams_playground PROPERTIES EXCLUDE_FROM_ALL ON)
