/// @file
/// Errors that are shown to the user as one line.
#pragma once

#include <stdexcept>

namespace streams::support {

/// Something could not be done. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The user's arguments or input file are at fault; tools exit with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// This machine lacks what the request needs; tools exit with status 77.
class Unavailable : public Error {
 public:
  using Error::Error;
};

}  // namespace streams::support
