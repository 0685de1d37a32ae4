// The engine's diagnostics as the API's problems and errors.
#pragma once

#include <span>

#include "base/diagnostics.hpp"
#include "cbp/error.hpp"

namespace cbp::api {

inline Place public_place(Span span) { return {span.file, span.begin, span.end}; }

Problem problem_of(const Diagnostic& diagnostic, const Sources& sources, std::uint64_t tick = 0);
std::vector<Problem> problems_of(const std::vector<Diagnostic>& diagnostics, const Sources& sources);
Error error_of(const std::vector<Diagnostic>& diagnostics, const Sources& sources,
               Error::Kind kind = Error::Kind::invalid);
// With a guess at what was meant.
Error not_found(const std::string& message, std::string_view word, std::span<const std::string> known);

inline Error invalid(const std::string& message) { return {Error::Kind::invalid, message}; }
inline Error conflict(const std::string& message) { return {Error::Kind::conflict, message}; }

}  // namespace cbp::api
