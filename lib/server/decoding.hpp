// Undoes the encodings of a request. These throw Refusal.
#pragma once

#include "server/http.hpp"

namespace cbp::server {

// Fills in the path, its segments and the query.
void read_target(std::string_view target, Request& request);
std::string decoded_body(std::string body, std::string_view encoding, std::size_t most_bytes);

Refusal body_too_large(std::size_t most_bytes);
std::string lower_case(std::string_view text);
// Leaves out what is empty.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace cbp::server
