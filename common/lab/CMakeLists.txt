# Header-only: all that a lesson includes.
add_library(streams_lab INTERFACE)
add_library(streams::lab ALIAS streams_lab)
target_include_directories(streams_lab INTERFACE
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                           "$<INSTALL_INTERFACE:include>")
target_compile_features(streams_lab INTERFACE cxx_std_17)
set_target_properties(streams_lab PROPERTIES EXPORT_NAME lab)

if(PROJECT_IS_TOP_LEVEL)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include/lab" "${PROJECT_BINARY_DIR}/include/lab"
       SYMBOLIC)
endif()
