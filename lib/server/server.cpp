#include "server/server.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "server/guard.hpp"
#include "server/listener.hpp"
#include "server/router.hpp"

namespace cbp::server {
namespace {

Socket listen_as(const Options& options) {
    std::error_code ignored;
    if (!options.root.empty() && !std::filesystem::is_directory(options.root, ignored))
        throw StartError(fmt::format("the root '{}' is not a folder", options.root));
    return Socket::listening(options.host, options.port, [&](const std::string& address) {
        if (is_loopback(address) || !options.token.empty()) return;
        throw StartError(
            fmt::format("other machines can reach {}, so it needs a token\nset CBP_TOKEN, or give --token", address));
    });
}

}  // namespace

struct Server::Parts {
    Options options;
    Socket socket = listen_as(options);
    std::unique_ptr<Service> router = make_router(options, is_loopback(socket.address_and_port().first));
    Listener listener{socket, *router, options.most_body_bytes};
};

Server::Server(const Options& options) : parts_(new Parts{options}) {}

Server::~Server() {
    // A request's last tick may begin as its budget ends.
    parts_->listener.stop(2 * parts_->options.budget);
}

std::string Server::url() const {
    const auto [address, port] = parts_->socket.address_and_port();
    return fmt::format("http://{}:{}", address.find(':') == std::string::npos ? address : "[" + address + "]", port);
}

}  // namespace cbp::server
