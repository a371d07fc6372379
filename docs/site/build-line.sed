# Shows Doxygen a lesson's "Build:" line as code. As prose, its "--" would become a dash.
s|^/// Build: \(.*\)|/// @details @code{.unparsed} \1 @endcode|
