// Finds each request its route, and turns what is thrown into problem documents.
#pragma once

#include <memory>

#include "server/http.hpp"
#include "server/server.hpp"

namespace cbp::server {

// It holds the simulations. `options` must outlive it.
std::unique_ptr<Service> make_router(const Options& options, bool on_loopback);

}  // namespace cbp::server
