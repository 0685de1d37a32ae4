// Where YAML reads something other than what its author meant, and the line that would have said it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/yaml.hpp"

namespace cbp::syntax {

// A hint that shows the line of `span` with that part of it in quotes.
std::string quoting_hint(const Sources& sources, Span span);

// A plain scalar together with the comment that follows it on its line, if one does.
std::optional<Span> with_comment(const Sources& sources, const YamlNode& scalar);

// What a plain scalar in flow style was meant to be, if YAML ended it at a comma between its brackets or quotes.
std::optional<Span> cut_at_comma(const Sources& sources, const YamlNode& scalar);

// For the `!` at `tag`.
Diagnostic tag_error(const Sources& sources, Span tag);

// For a source that yaml-cpp gave up on at `where`, with the likely cause in place of `reason` if there is one.
Diagnostic syntax_error(const Sources& sources, Span where, const std::string& reason);

}  // namespace cbp::syntax
