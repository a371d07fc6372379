/// @file
/// Asks the dynamic loader and binutils.
#include "tracing/code_address.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "settings.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace streams::sim {

std::optional<trace::Frame> frame_of(const void* address) {
  Dl_info symbol{};
  link_map* module = nullptr;
  if (dladdr1(address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
    return std::nullopt;
  }
  std::error_code ignored;
  const bool is_program = module->l_name[0] == '\0';
  return trace::Frame{is_program ? std::filesystem::read_symlink("/proc/self/exe", ignored).string()
                                 : module->l_name,
                      reinterpret_cast<std::uintptr_t>(address) - module->l_addr};
}

std::string function_name(const void* address) {
  Dl_info symbol{};
  if (dladdr(address, &symbol) == 0 || symbol.dli_saddr != address) return "";
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.dli_sname, nullptr, nullptr, nullptr), std::free);
  return demangled ? demangled.get() : symbol.dli_sname;
}

std::string source_line(const void* return_address) {
  const std::optional<trace::Frame> frame = frame_of(return_address);
  if (!frame || !support::find_program("addr2line")) return "";
  const support::ProcessResult result =
      support::run({{"addr2line", "--inlines", "-e", frame->module, hex(frame->offset - 1)},
                    support::Output::capture});
  for (const std::string& line : support::lines_of(result.output)) {
    // Code without line numbers may still have a file's name.
    const bool is_users = !support::starts_with(line, "??") &&
                          line.find(":?") == std::string::npos &&
                          !support::starts_with(line, "/usr/include/") &&
                          line.find("/streamscope/sim/") == std::string::npos &&
                          line.find("common/sim/") == std::string::npos;
    if (is_users) return line.substr(0, line.find(" (discriminator"));
  }
  return "";
}

}  // namespace streams::sim
