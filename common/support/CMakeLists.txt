streams_add_library(support SOURCES src/files.cpp src/process.cpp src/text.cpp)
