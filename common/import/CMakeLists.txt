if(STREAMS_TOOLS)
  streams_add_library(import
    SOURCES src/assemble.cpp src/call_kinds.cpp src/import.cpp src/pytorch.cpp src/scopes.cpp src/waits.cpp
    LIBRARIES streams::trace PRIVATE_LIBRARIES streams::trace_reader)
  streams_allow_inlining(import)
  if(TARGET streams::sqlite3)
    target_sources(streams_import PRIVATE src/database.cpp src/nsight.cpp)
    target_compile_definitions(streams_import PRIVATE STREAMS_HAS_SQLITE)
    target_link_libraries(streams_import PRIVATE streams::sqlite3 Threads::Threads ${CMAKE_DL_LIBS})
  endif()
endif()
