lesson_sizes(503)
lesson_mutant(no_wait "cudaGridDependencySynchronize();" ""
              STATUS 1 MATCHES [["all compute, dependent" gave a wrong result]])
lesson_mutant(no_trigger "cudaTriggerProgrammaticLaunchCompletion();" ""
              STATUS 3 MATCHES "FAILS +a layer prepares while the one ahead computes")
lesson_finding("dependent launches" clean)
