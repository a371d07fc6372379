/// @file
/// How each Activity looks, in every medium.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "render/timeline.hpp"

namespace streams::render {

/// The name, characters and colours of one Activity.
struct Look {
  Activity activity;
  std::string_view name;
  std::string_view ascii;
  std::string_view unicode;
  std::string_view ansi;    ///< The parameters of its terminal colour.
  std::string_view colour;  ///< For CSS; chosen to work on both white and near-black.
};

/// In the order of Activity, which is also the order of legends.
inline constexpr std::array<Look, 13> looks{{
    {Activity::Upload, "upload", ">", "▲", "34", "#4a94fa"},
    {Activity::Kernel, "kernel", "#", "■", "32", "#1fb286"},
    {Activity::Download, "download", "<", "▼", "33", "#f5a524"},
    {Activity::LocalCopy, "other copy", "=", "◆", "35", "#a982f5"},
    {Activity::Memset, "memset", "m", "□", "36", "#3cc4dc"},
    {Activity::PageFaults, "page faults", "x", "×", "31", "#f0646a"},
    {Activity::HostFunction, "host function", "f", "ƒ", "35", "#e879bb"},
    {Activity::ValueWait, "stream waits for a value", "?", "?", "2", "#c9b458"},
    {Activity::HostCall, "host calls CUDA", "o", "•", "39", "#7c8998"},
    {Activity::HostWait, "host waits", ".", "·", "2", "#8c99a84d"},
    {Activity::HostWork, "host outside CUDA", "-", "─", "2", "#8c99a8"},
    {Activity::HostBusy, "host works", "w", "w", "39", "#b8a07e"},
    {Activity::Race, "racing access", "!", "!", "1;31", "#ff2d3d"},
}};

/// The look of `activity`.
constexpr const Look& look_of(Activity activity) { return looks[trace::index(activity)]; }

}  // namespace streams::render
