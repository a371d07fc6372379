/// @file
/// Catches the exception that ends a lesson.
#pragma once

#include <string>

#include "lab/status.hpp"

/// "2: the reason" for the lab::Stop that `action` throws, or "no stop".
template <typename Action>
std::string stop_reason(Action action) {
  try {
    action();
  } catch (const lab::Stop& stop) {
    return std::to_string(static_cast<int>(stop.status())) + ": " + stop.what();
  }
  return "no stop";
}
