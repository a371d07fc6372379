if(STREAMS_TOOLS)
  # Each file in commands/ registers one subcommand.
  file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
  streams_add_tool(streamscope SOURCES ${sources}
                   LIBRARIES streams::analyze streams::calibrate streams::cli streams::fmt
                             streams::overlay streams::profile streams::record streams::render
                             streams::simcc streams::trace_reader)
  target_include_directories(streamscope PRIVATE .)
endif()
