/// @file
/// Rewrites kernel definitions. As with nvcc, the kernel's name then belongs to a host function
/// that copies its arguments and enqueues the launch. In outline,
///
///     __global__ void scale(float* x) { BODY }
///
/// becomes
///
///     void scale(float* argument0) {
///       struct Kernel {
///         static const void* address() { return &scale; }
///         static void thread(float* x) { BODY }
///       };
///       enqueue<Kernel>(argument0);
///     }

#include "passes.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

void give_name(Source& source, const Declarator& declarator, const std::string& name) {
  if (declarator.is_named) {
    source.replace(declarator.name, name);
  } else {
    source.insert_before(declarator.name, " " + name + " ");
  }
}

Declarator read_template_parameter(const Source& source, Span item) {
  Position at = item.begin;
  if (source.is(at, "template")) at = after_angles(source, at + 1).value_or(at);
  // `typename T::size_type N` declares a value, not a type.
  const bool is_type = source.is_any(at, {"class", "typename"}) && !source.is(at + 1, "::") &&
                       !source.is_any(at + 2, {"::", "<"});
  return read_declarator(source, {is_type ? at + 1 : skip_type(source, item), item.end});
}

// `<T, N>` for a kernel template: what follows its name to mean the current instance.
std::string own_template_arguments(Source& source, const DeviceFunction& kernel) {
  Position keyword = declaration_start(source, kernel.specifier);
  while (keyword < kernel.specifier && !source.is(keyword, "template")) ++keyword;
  if (!source.is(keyword, "template") || !source.is(keyword + 1, "<")) return "";
  const auto end = after_angles(source, keyword + 1);
  if (!end)
    source.fail(keyword,
                "cannot read this kernel's template parameters; put a "
                "comparison among them in parentheses");

  std::vector<std::string> arguments;
  for (const Span item : split_list(source, {keyword + 2, *end - 1})) {
    const Declarator parameter = read_template_parameter(source, item);
    std::string name(source[parameter.name].text);
    if (!parameter.is_named) {
      name = "__streams_parameter" + std::to_string(arguments.size());
      give_name(source, parameter, name);
    }
    arguments.push_back(parameter.is_pack ? name + "..." : name);
    if (parameter.is_pack) break;  // whatever follows a pack is deduced
  }
  return arguments.empty() ? "" : "<" + support::join(arguments, ", ") + ">";
}

struct Parameters {
  std::vector<std::string> declarations;  ///< As the user wrote them, without defaults.
  std::string forwarded;                  ///< The host function's names, each after a comma.
};

// The host function's parameters get new names, because one of them may hide the kernel's.
Parameters rename_parameters(Source& source, Position open) {
  Parameters parameters;
  for (const Span item : split_list(source, source.inside(open))) {
    if (item.end == item.begin + 1 && source.is(item.begin, "void")) break;
    const Declarator parameter = read_declarator(source, {skip_type(source, item), item.end});
    const std::string name = "__streams_argument" + std::to_string(parameters.declarations.size());
    give_name(source, parameter, name);
    parameters.declarations.push_back(source.spell({item.begin, parameter.end}));
    parameters.forwarded += ", " + name + (parameter.is_pack ? "..." : "");
  }
  return parameters;
}

void keep_function_name(Source& source, const DeviceFunction& kernel) {
  Position name = kernel.shape.name.begin;
  while (source.is(name + 1, "::")) name += 2;
  const Span body = source.inside(*kernel.shape.body);
  for (Position at = body.begin; at < body.end; ++at) {
    if (source.is_any(at, {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"})) {
      source.replace(at, "\"" + std::string(source[name].text) + "\"");
    }
  }
}

// The arguments of `__launch_bounds__`, which sim/specifiers.h has made an attribute.
std::string launch_bounds_of(const Source& source, const DeviceFunction& kernel) {
  for (Position at = declaration_start(source, kernel.specifier); at < *kernel.shape.body; ++at) {
    if (source.is(at, "__launch_bounds__")) return source.spell(source.inside(at + 1));
  }
  return "0";
}

// Everything else that stands before a kernel applies to its host function.
std::string attributes_of_body(const Source& source, const DeviceFunction& kernel) {
  std::string attributes = "noipa, optimize(\"ipa-ra\")";  // See sim/light_hooks.h.
  for (Position at = declaration_start(source, kernel.specifier); at < kernel.shape.name.begin;
       ++at) {
    if (source.is(at, "flatten") && source.is(at - 1, "(")) return attributes + ", flatten";
  }
  return attributes;
}

void rewrite_kernel(Source& source, const Outline& outline, const DeviceFunction& kernel) {
  if (kernel.shape.name.empty()) source.fail(kernel.specifier, "expected a kernel's name");
  const Position body = *kernel.shape.body;
  const std::string self = source.spell(kernel.shape.name) + own_template_arguments(source, kernel);
  const Parameters parameters = rename_parameters(source, kernel.shape.parameters);
  const std::string operations =
      std::to_string(operations_in(source, outline, source.inside(body)));

  // noipa keeps the body out of the loop over threads, in which threadIdx is not constant.
  source.insert_before(
      body,
      "{ struct __streams_kernel { static const void* __streams_address() { return "
      "reinterpret_cast<const void*>(static_cast<decltype(&__streams_thread)>(&" +
          self + ")); } __attribute__((" + attributes_of_body(source, kernel) +
          ")) static void __streams_thread(" + support::join(parameters.declarations, ", ") + ") ");
  source.insert_after(source.partner(body),
                      " }; ::streams_sim::enqueue<__streams_kernel, " + operations +
                          ", ::streams_sim::most_threads(" + launch_bounds_of(source, kernel) +
                          ")>(&__streams_kernel::__streams_thread" + parameters.forwarded + "); }");
  keep_function_name(source, kernel);
}

}  // namespace

void rewrite_kernels(Source& source, const Outline& outline) {
  for (const DeviceFunction& function : outline.functions) {
    if (function.space == Space::Kernel) rewrite_kernel(source, outline, function);
  }
}

}  // namespace streams::simcc
