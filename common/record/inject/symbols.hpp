/// @file
/// Finds what a loaded library holds, so that the recorder need not link with it.
#pragma once

#include <dlfcn.h>

namespace streams::record {

/// Looks symbols up in one library, or with `RTLD_DEFAULT` in all.
class Symbols {
 public:
  explicit Symbols(void* library) : library_(library) {}

  /// Sets `pointer`, to null if there is no such symbol.
  template <typename Pointer>
  void find(Pointer& pointer, const char* symbol) {
    pointer = reinterpret_cast<Pointer>(dlsym(library_, symbol));
    found_all_ = found_all_ && pointer != nullptr;
  }

  /// Whether every symbol so far was there.
  [[nodiscard]] bool found_all() const { return found_all_; }

 private:
  void* library_;
  bool found_all_ = true;
};

}  // namespace streams::record
