if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(render_test
  SOURCES pictures_test.cpp terminal_test.cpp timeline_test.cpp
  LIBRARIES streams::render streams::support)

streams_add_tool(write_sample_trace SOURCES write_sample_trace.cpp LIBRARIES streams::trace)
target_compile_options(write_sample_trace PRIVATE -O0)
streams_add_bats_test(render.show show.bats)
streams_add_bats_test(render.command_reference reference.bats)
foreach(test lanes page readers)
  streams_add_browser_test(render.${test} ${test}.test.mjs)
endforeach()
