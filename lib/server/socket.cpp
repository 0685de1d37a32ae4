#include "server/socket.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "server/server.hpp"

namespace cbp::server {
namespace {

void switch_on(int descriptor, int level, int option) {
    const int on = 1;
    setsockopt(descriptor, level, option, &on, sizeof on);
}

std::pair<std::string, std::string> in_numbers(const sockaddr* place, socklen_t size) {
    std::array<char, NI_MAXHOST> address{};
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(place, size, address.data(), address.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
    return {address.data(), port.data()};
}

}  // namespace

Socket Socket::listening(const std::string& host, std::uint16_t port,
                         const std::function<void(const std::string&)>& approve) {
    const auto failure = [&](std::string_view why) {
        return StartError(fmt::format("cannot listen on {}, port {}: {}", host, port, why));
    };
    const addrinfo wanted{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found))
        throw failure(gai_strerror(code));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, freeaddrinfo);
    approve(in_numbers(found->ai_addr, found->ai_addrlen).first);

    Socket socket(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    // This allows a quick restart. Unlike SO_REUSEPORT, it does not let two servers share a port.
    switch_on(socket.descriptor_, SOL_SOCKET, SO_REUSEADDR);
    if (bind(socket.descriptor_, found->ai_addr, found->ai_addrlen) != 0 || listen(socket.descriptor_, SOMAXCONN) != 0)
        throw failure(std::generic_category().message(errno));
    return socket;
}

Socket::~Socket() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::pair<std::string, std::string> Socket::address_and_port() const {
    sockaddr_storage own{};
    socklen_t size = sizeof own;
    getsockname(descriptor_, reinterpret_cast<sockaddr*>(&own), &size);
    return in_numbers(reinterpret_cast<sockaddr*>(&own), size);
}

Socket Socket::accept() const {
    Socket client(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (client) switch_on(client.descriptor_, IPPROTO_TCP, TCP_NODELAY);
    return client;
}

bool Socket::wait_for(short events, Clock::time_point deadline) const {
    pollfd wanted{descriptor_, events};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    return left > 0 && poll(&wanted, 1, static_cast<int>(left)) != 0;
}

std::size_t Socket::read(std::span<char> into, Clock::time_point deadline) const {
    while (wait_for(POLLIN, deadline)) {
        const ssize_t count = recv(descriptor_, into.data(), into.size(), 0);
        if (count >= 0) return static_cast<std::size_t>(count);
        if (errno != EAGAIN) break;
    }
    return 0;
}

bool Socket::write(std::string_view bytes, Clock::time_point deadline) const {
    while (!bytes.empty()) {
        const ssize_t count = send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count >= 0)
            bytes.remove_prefix(static_cast<std::size_t>(count));
        else if (errno != EAGAIN || !wait_for(POLLOUT, deadline))
            return false;
    }
    return true;
}

bool Socket::is_abandoned() const {
    pollfd wanted{descriptor_, POLLRDHUP};
    return poll(&wanted, 1, 0) > 0;
}

void Socket::stop_reading() const { shutdown(descriptor_, SHUT_RD); }
void Socket::stop_writing() const { shutdown(descriptor_, SHUT_WR); }

}  // namespace cbp::server
