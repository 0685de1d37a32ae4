// Who may ask. These throw Refusal.
#pragma once

#include "server/http.hpp"
#include "server/server.hpp"

namespace cbp::server {

bool is_loopback(const std::string& address);

// A web page can make a browser send requests to this machine, under its own origin or under a name that it has
// pointed here.
void check_site(const Request& request, const Options& options, bool on_loopback);
void check_token(const Request& request, const Options& options);

}  // namespace cbp::server
