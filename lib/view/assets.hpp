// The files of page/, which the build embeds, and the pages that are made of them.
#pragma once

#include <string>
#include <string_view>

namespace cbp::view {

// By its path within page/, which must exist.
std::string_view asset(std::string_view path);

// One HTML file that needs no other. `kind` is a folder of page/, and `data` the JSON that its main.js reads.
std::string make_page(std::string_view kind, std::string_view title, std::string_view data);

}  // namespace cbp::view
