if(STREAMS_TOOLS)
  # Each file in commands/ registers one subcommand.
  file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
  streams_add_tool(streamscope SOURCES ${sources}
                   LIBRARIES streams::analyze streams::calibrate streams::cli streams::fmt
                             streams::import streams::overlay streams::profile streams::record
                             streams::render streams::simcc streams::trace_reader)
  target_include_directories(streamscope PRIVATE .)

  # `run` alone, so that a lesson's first timeline on a GPU does not wait for the other commands.
  streams_add_tool(streamscope-run SOURCES main.cpp commands/run.cpp
                   LIBRARIES streams::analyze streams::cli streams::fmt streams::record streams::render)
  set_target_properties(streamscope-run PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
endif()
