lesson_sizes(503)
lesson_mutant(waits_after_all "par_nosync.on(streams" "par.on(streams"
              STATUS 3 MATCHES "FAILS +calls that do not wait overlap")
lesson_finding("par.on" host-sync)
lesson_finding("par_nosync.on" clean)

lesson_more()
lesson_sizes(503)
lesson_finding("CUB" clean)
