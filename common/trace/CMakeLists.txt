# The model, the ordering rules and the writer are all that the simulator links.
streams_add_library(trace_core SOURCES src/labels.cpp src/ordering.cpp src/writer.cpp
                    LIBRARIES streams::support)

streams_add_library(trace SOURCES src/compose.cpp src/normalize.cpp src/sites.cpp
                    LIBRARIES streams::trace_core)

streams_allow_inlining(trace_core)
streams_allow_inlining(trace)

if(NOT STREAMS_TOOLS)
  return()
endif()

streams_add_library(trace_reader
  SOURCES src/decode.cpp src/input.cpp src/json_stream.cpp src/json_window.cpp src/reader.cpp
  LIBRARIES streams::trace PRIVATE_LIBRARIES streams::simdjson streams::z)
streams_allow_inlining(trace_reader)
