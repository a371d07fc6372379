if(NOT STREAMS_TOOLS)
  return()
endif()

# The script is also a file of its own, for pages that embed a timeline.
file(GLOB parts CONFIGURE_DEPENDS page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
set(OUT "${CMAKE_CURRENT_BINARY_DIR}/timeline.js")
include(page/bundle.cmake)

file(READ "${OUT}" SCRIPT)
file(READ page/page.html page)
string(REPLACE "@SCRIPT@" "${SCRIPT}" PAGE "${page}")
configure_file(page/page_text.hpp.in page_text.hpp @ONLY)

streams_add_library(render
  SOURCES src/html.cpp src/layout.cpp src/page_data.cpp src/svg.cpp src/svg_bars.cpp
          src/terminal.cpp src/terminal_cells.cpp src/timeline.cpp
  LIBRARIES streams::trace
  PRIVATE_LIBRARIES streams::support streams::fmt)
target_include_directories(streams_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
