lesson_sizes(1031 1 1000003)

lesson_mutant(no_waits "    if (use_events) {" "    if (false) {" ARGS --size 1031
              STATUS 1 MATCHES "\"event waits\" gave a wrong result: element 2 ")

lesson_finding("device sync" host-sync)
lesson_finding("event waits" clean)
lesson_finding("wait before record" wait-before-record)
lesson_finding("3 streams, 8 chunks" clean)
