/// @file
/// Draws a trace as one interactive, self-contained web page.
#pragma once

#include <string>
#include <vector>

#include "render/timeline.hpp"
#include "trace/trace.hpp"

namespace streams::render {

/// "`to` could not start, or return, before `from`."
struct Arrow {
  Item from;
  Item to;
  std::string reason;  ///< Such as "event wait".
};

/// A finding: selecting it on the page highlights its items.
struct Annotation {
  std::string id;
  std::string severity;
  std::string message;
  std::string fix;
  std::string lesson;
  trace::Time cost{};
  std::vector<Item> items;
};

/// What an analysis adds to the picture. Items that are not drawn are ignored.
struct Overlay {
  std::string summary;
  std::vector<Annotation> findings;
  std::vector<Arrow> arrows;
  std::vector<Item> critical_path;
};

/// A page that needs no network and no other file. `timeline` must have been made from `trace`.
[[nodiscard]] std::string to_html(const trace::Trace& trace, const Timeline& timeline,
                                  const Overlay& overlay = {});

}  // namespace streams::render
