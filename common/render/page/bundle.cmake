# Joins the timeline's modules, markup and style into one classic script, which is all that a page
# opened from a file may load. Usage: cmake -DOUT=timeline.js -P bundle.cmake

set(script "")
foreach(module text bars lanes rows view strip draw details findings pointer keys mount)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/${module}.mjs" text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND script "${text}")
endforeach()
foreach(part timeline.css timeline.html)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/${part}" text)
  string(REPLACE "{{${part}}}" "${text}" script "${script}")
endforeach()

# In a block in strict mode no name leaks, and a name that two modules declare is an error.
file(WRITE "${OUT}" "\"use strict\";\n{\n${script}globalThis.mountTimeline = mountTimeline;\n}\n")
