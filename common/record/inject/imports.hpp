/// @file
/// Listens in on the calls from one loaded library to another.
#pragma once

namespace streams::record {

/// Makes `library`, a handle from `dlopen`, call `replacement` wherever it imports `symbol`.
/// @return false if it does not import that.
bool redirect_import(void* library, const char* symbol, void* replacement);

}  // namespace streams::record
