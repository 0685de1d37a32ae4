// Simulations over HTTP. docs/server.md describes it for users.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace cbp::server {

// Served as it is, to anyone who may reach the server: it needs no token.
struct Page {
    std::string path;  // such as "/"
    std::string content_type;
    std::string text;
};

struct Options {
    std::string host = "127.0.0.1";
    std::uint16_t port = 8080;       // 0: any that is free
    std::string root;                // with none, scenarios come only as text
    std::string token;               // needed unless the address is a loopback one
    std::vector<std::string> names;  // more names that a Host header may have
    std::vector<Page> pages;

    std::size_t most_body_bytes = std::size_t{4} << 20;  // both as sent and as decompressed
    std::size_t most_simulations = 2'000;
    std::size_t most_entities = 200'000;      // of one simulation
    std::size_t retained_events = 10'000;     // likewise
    std::chrono::milliseconds budget{2'000};  // of one request, and of one tick
};

class StartError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// It serves on threads of its own for as long as it lives, and lets the requests under way finish.
class Server {
public:
    // Throws StartError.
    explicit Server(const Options& options);
    ~Server();

    std::string url() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace cbp::server
