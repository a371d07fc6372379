# Copies the doxygen-awesome-css theme to DESTINATION: cmake -DDESTINATION=folder -P theme.cmake

cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/../../common/cmake/Fetch.cmake")

find_path(doxygen-awesome-css_DIRECTORY doxygen-awesome.css NO_CACHE
          PATHS /usr/local/share /usr/share PATH_SUFFIXES doxygen-awesome-css)
if(NOT doxygen-awesome-css_DIRECTORY)
  streams_fetch(doxygen-awesome-css PACKAGE doxygen-awesome-css
                FOLDER usr/share/doxygen-awesome-css)
endif()
if(NOT doxygen-awesome-css_DIRECTORY)
  message(FATAL_ERROR "The site needs the doxygen-awesome-css theme: install that package, or "
                      "unpack a release of it as ${STREAMS_DEPS_DIR}/doxygen-awesome-css.")
endif()
file(GLOB theme "${doxygen-awesome-css_DIRECTORY}/doxygen-awesome*")
file(COPY ${theme} DESTINATION "${DESTINATION}")
