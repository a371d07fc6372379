if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_unit_test(render_test
  SOURCES pictures_test.cpp terminal_test.cpp timeline_test.cpp
  LIBRARIES streams::render streams::support)

streams_add_tool(write_sample_trace SOURCES write_sample_trace.cpp LIBRARIES streams::trace)
target_compile_options(write_sample_trace PRIVATE -O0)
foreach(script show browse)
  streams_add_test(render.${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh"
                   $<TARGET_FILE:streamscope> $<TARGET_FILE:write_sample_trace>)
endforeach()
streams_add_test(render.command_reference COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reference.sh"
                 $<TARGET_FILE:streamscope>)
