if(STREAMS_TOOLS)
  streams_add_library(overlay SOURCES src/overlay.cpp LIBRARIES streams::analyze streams::render
                      PRIVATE_LIBRARIES streams::support)
endif()
