if(STREAMS_TOOLS)
  # Each file in commands/ registers one subcommand.
  file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
  streams_add_tool(streamscope SOURCES ${sources} LIBRARIES streams::cli streams::fmt)
  target_include_directories(streamscope PRIVATE .)
  foreach(part trace trace_reader analyze render simcc profile record calibrate)
    target_link_libraries(streamscope PRIVATE $<TARGET_NAME_IF_EXISTS:streams::${part}>)
  endforeach()
endif()
