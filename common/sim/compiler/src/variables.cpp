/// @file
/// Rewrites the variables that live on the device. A grid has an operating-system thread to itself
/// and runs one block at a time, so `thread_local` gives each block its `__shared__` memory.

#include "passes.hpp"

namespace streams::simcc {
namespace {

class Declaration {
 public:
  Declaration(Source& source, Position specifier, Space space)
      : source_(source),
        span_{declaration_start(source, specifier), find_semicolon(source, specifier)},
        space_(space) {
    if (!source.is(span_.end, ";")) source.fail(specifier, "expected ';' after this declaration");
  }

  void rewrite() {
    if (find("template")) {
      source_.fail(span_.begin, "the simulator does not support variable templates on the device");
    }
    if (!find("__shared__")) {
      if (!find("extern") || find("=")) declare_symbols();
    } else if (const auto keyword = find("extern")) {
      bind_dynamic_shared(*keyword);
    } else {
      store_static_shared();
    }
  }

  [[nodiscard]] std::optional<Position> find(std::string_view word) const {
    for (Position at = span_.begin; at < span_.end; at = source_.after(at)) {
      if (source_.is(at, word) && !source_.is(at - 1, "::")) return at;
    }
    return std::nullopt;
  }

 private:
  bool in_function() const { return space_ != Space::Host; }

  std::vector<Declarator> declarators() const {
    std::vector<Declarator> found;
    for (const Span item : split_list(source_, {skip_type(source_, span_), span_.end})) {
      found.push_back(read_declarator(source_, item));
      if (!found.back().is_named) source_.fail(item.begin, "expected a variable's name");
    }
    return found;
  }

  std::string name_of(const Declarator& variable) const {
    Position end = variable.name + 1;
    while (source_.is(end, "::")) end += 2;
    return source_.spell({variable.name, end});
  }

  // Calls `function(address, size)` where the variable is declared, or else before main().
  void announce(const Declarator& variable, std::string_view function) {
    const std::string name = name_of(variable);
    const std::string id = std::to_string(variable.name);
    source_.insert_after(
        span_.end,
        (in_function() ? " " : " [[maybe_unused]] static const bool __streams_" + id + " = ") +
            "::streams_sim::" + std::string(function) + "(__builtin_addressof(" + name +
            "), sizeof " + name + ");");
  }

  void declare_symbols() {
    for (const Declarator& variable : declarators()) announce(variable, "declare_variable");
  }

  void bind_dynamic_shared(Position keyword) {
    source_.replace(keyword, in_function() ? "" : "extern __thread");
    for (const Declarator& array : declarators()) {
      if (!source_.is(array.name + 1, "[")) {
        source_.fail(array.name, "an 'extern __shared__' variable must be an array");
      }
      if (in_function()) {
        source_.replace(array.name, "(&" + name_of(array) + ")");
        source_.insert_before(array.end, " = ::streams_sim::DynamicShared{}");
      } else {
        source_.insert_before(array.end, " __asm__(\"streams_sim_dynamic_shared\")");
      }
    }
  }

  void store_static_shared() {
    if (const auto keyword = find("static")) source_.erase({*keyword, *keyword + 1});
    Position type = skip_attributes(source_, span_.begin);
    while (source_.is_any(type, {"static", "__shared__", "__device__"})) {
      type = skip_attributes(source_, type + 1);
    }
    // Which accesses join into one must not depend on where the linker puts the variable.
    source_.insert_before(type, "static thread_local __attribute__((aligned(128))) ");
    for (const Declarator& variable : declarators()) {
      if (source_.is(variable.end, "=")) {
        source_.fail(variable.end, "a __shared__ variable cannot have an initializer");
      }
      if (in_function()) {
        announce_before_main(variable);
      } else {
        announce(variable, "declare_shared");
      }
    }
  }

  // A kernel's shared memory must be known before it runs; a variable template's initializer can.
  void announce_before_main(const Declarator& variable) {
    const std::string name = name_of(variable);
    const std::string tag = "__streams_" + std::to_string(variable.name);
    const std::string owner = space_ == Space::Kernel ? "__streams_kernel" : "void";
    source_.insert_after(span_.end, " struct " + tag +
                                        " { static const volatile void* __streams_address() { "
                                        "return __builtin_addressof(" +
                                        name + "); } }; (void)::streams_sim::shared_variable<" +
                                        tag + ", sizeof " + name + ", " + owner + ">;");
  }

  Source& source_;
  Span span_;
  Space space_;
};

// A plain `static` variable of a device function lives in device memory.
void declare_static_locals(Source& source, const Outline& outline) {
  for (Position at = 0; at < source.size(); ++at) {
    if (!is_device_only(outline.spaces[at]) || !source.is(at, "static")) continue;
    if (find_function(source, at)) continue;
    Declaration declaration(source, at, outline.spaces[at]);
    if (!declaration.find("constexpr") && !declaration.find("const") &&
        !declaration.find("__shared__") && !declaration.find("__device__")) {
      declaration.rewrite();
    }
    at = find_semicolon(source, at);
  }
}

}  // namespace

void rewrite_variables(Source& source, const Outline& outline) {
  for (const Position specifier : outline.variables) {
    Declaration(source, specifier, outline.spaces[specifier]).rewrite();
  }
  declare_static_locals(source, outline);
}

}  // namespace streams::simcc
