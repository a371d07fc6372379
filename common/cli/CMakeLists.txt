if(STREAMS_TOOLS)
  streams_add_library(cli SOURCES src/command.cpp
                      LIBRARIES streams::support PRIVATE_LIBRARIES CLI11::CLI11)
  target_compile_definitions(streams_cli PRIVATE STREAMS_VERSION="${PROJECT_VERSION}")
  # Parsing takes no time, and optimising CLI11 would triple the wait for the first lesson.
  target_compile_options(streams_cli PRIVATE -O0)
endif()
