if(NOT STREAMS_TOOLS)
  return()
endif()

# The web page's markup, style and scripts become one string in a generated header.
function(read_page_parts variable)
  set(text "")
  foreach(part IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "page/${part}")
    file(READ "page/${part}" content)
    string(APPEND text "${content}")
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
read_page_parts(STYLE timeline.css)
read_page_parts(SCRIPT model.js draw.js controls.js)
read_page_parts(page page.html)
string(CONFIGURE "${page}" PAGE @ONLY)
configure_file(page/page_text.hpp.in page_text.hpp @ONLY)

streams_add_library(render
  SOURCES src/html.cpp src/layout.cpp src/svg.cpp src/svg_bars.cpp
          src/terminal.cpp src/terminal_cells.cpp src/timeline.cpp
  LIBRARIES streams::trace
  PRIVATE_LIBRARIES streams::support streams::fmt)
target_include_directories(streams_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
