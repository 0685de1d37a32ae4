// The server's fixed limits. Options has those that users can change, and docs/server.md lists both.
#pragma once

#include <chrono>
#include <cstddef>

namespace cbp::server::limits {

constexpr std::size_t header_bytes = 16 << 10;
constexpr std::size_t connections = 512;  // each has a thread and a file descriptor
constexpr std::size_t followers = 256;    // of events, so that they cannot take all the connections
constexpr std::size_t real_time = 256;    // simulations; each has a thread
constexpr std::size_t snapshots = 32;     // of one simulation
constexpr std::size_t kept_scenarios = 16;

constexpr std::chrono::seconds idle{60};      // between requests
constexpr std::chrono::seconds transfer{10};  // to send a whole request, or to take a whole reply

}  // namespace cbp::server::limits
