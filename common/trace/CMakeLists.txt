# The model, the ordering rules and the writer need no third-party library: the simulator uses them.
streams_add_library(trace
  SOURCES src/compose.cpp src/ids.cpp src/labels.cpp src/normalize.cpp src/ordering.cpp src/writer.cpp
  LIBRARIES streams::support)

if(STREAMS_TOOLS)
  streams_add_library(trace_reader
    SOURCES src/decode.cpp src/input.cpp src/reader.cpp
    LIBRARIES streams::trace
    PRIVATE_LIBRARIES streams::json)
endif()
