/// @file
/// Draws a trace as an interactive timeline: a self-contained web page, or a part of another page.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "render/timeline.hpp"
#include "trace/trace.hpp"

namespace streams::render {

/// "`to` could not start, or return, before `from`."
struct Arrow {
  Item from;
  Item to;
  std::string_view reason;  ///< Such as "an event orders them". It must outlive the overlay.
};

/// One time that a finding happened.
struct Case {
  Item first;   ///< What is at fault.
  Item second;  ///< Likewise, such as the other side of a race.
  Item other;   ///< What it waited for or held up: marked only while this case is on show.
};

/// A finding: picking it on the page marks its cases.
struct Annotation {
  std::string id;
  std::string severity;
  std::string message;
  std::string fix;
  std::string lesson;
  std::string cost;         ///< Such as "costs 3.00 ms".
  std::size_t count = 1;    ///< How often it happened; the page says so if it has fewer cases.
  std::vector<Case> cases;  ///< The first is the one that `message` names.
};

/// What an analysis adds to the picture. Items that are not drawn are ignored.
struct Overlay {
  std::string summary;
  std::vector<Annotation> findings;
  std::vector<Arrow> arrows;
  std::vector<Item> critical_path;
  std::vector<std::string> gaps;       ///< What is missing from the trace.
  std::vector<std::string> unchecked;  ///< What a trace of its kind cannot show.
};

/// A page that needs no network and no other file. `timeline` must have been made from `trace`.
[[nodiscard]] std::string to_html(const trace::Trace& trace, const Timeline& timeline,
                                  const Overlay& overlay = {});

/// Only that page's data, as JSON, for a page that embeds a timeline. It makes no system call.
///
/// `cmake -DOUT=timeline.js -P common/render/page/bundle.cmake` writes the script that draws it,
/// which defines one global function:
///
///     const timeline = mountTimeline(element, JSON.parse(json), {compact: true});
///     timeline.update(JSON.parse(other_json));  // Keeps the reader's choices and zoom.
///
/// The timeline lives in the element's shadow root, so a page may hold several. It is light or dark
/// as the element's CSS `color-scheme` says. A compact one has no heading, and leaves the wheel to
/// the page unless Ctrl is held. The data is not a stored format: use the script of the same build.
[[nodiscard]] std::string to_page_data(const trace::Trace& trace, const Timeline& timeline,
                                       const Overlay& overlay = {});

}  // namespace streams::render
