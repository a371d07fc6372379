/// @file
/// Notes the host's accesses to guarded pages, and lets each through.
#pragma once

#include "notes.hpp"

namespace streams::record::watch {

/// Installs the handlers, unless that has been done.
void catch_host_accesses();

/// The thread enters a function of CUDA, whose own accesses are not the program's.
/// @return whether that is the outermost one.
bool enter_cuda();

/// It leaves that function.
void leave_cuda();

/// Notes an access that the calling function makes for the program.
void note_host_access(Stretch bytes, bool writes);

}  // namespace streams::record::watch
