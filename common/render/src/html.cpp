/// @file
/// Puts a timeline's data into the page.
#include "render/html.hpp"

#include "page_text.hpp"
#include "support/text.hpp"

namespace streams::render {

std::string to_html(const trace::Trace& trace, const Timeline& timeline, const Overlay& overlay) {
  return support::replace_all(page_text, "{{data}}", to_page_data(trace, timeline, overlay));
}

}  // namespace streams::render
