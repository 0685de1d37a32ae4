#include "server/listener.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "server/limits.hpp"

namespace cbp::server {

Listener::Listener(const Socket& listening, Service& service, std::size_t most_body_bytes)
    : socket_(listening), service_(service), most_body_bytes_(most_body_bytes), acceptor_([this] { accept_all(); }) {}

void Listener::accept_all() {
    while (!stopping_) {
        Socket socket = socket_.accept();
        if (socket)
            start(std::move(socket));
        else  // Perhaps out of descriptors, which trying again at once would not mend.
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

void Listener::start(Socket socket) {
    const std::scoped_lock lock(mutex_);
    // Stalled clients must not keep others out, so the one that has waited longest makes way.
    if (connections_.size() >= limits::connections) {
        Connection& slowest = *std::ranges::min_element(connections_, {}, &Connection::waiting_since);
        if (slowest.waiting_since() == Connection::busy) return spdlog::warn("refused a connection: all are busy");
        slowest.cut();
    }
    const auto connection = connections_.emplace(connections_.end(), std::move(socket), service_, most_body_bytes_);
    try {
        std::thread([this, connection] {
            try {
                connection->serve();
            } catch (const std::exception& error) {
                spdlog::error("dropped a connection: {}", error.what());
            }
            const std::scoped_lock own_lock(mutex_);
            connections_.erase(connection);
            closed_.notify_all();
        }).detach();
    } catch (const std::system_error& error) {
        spdlog::warn("refused a connection: {}", error.what());
        connections_.erase(connection);
    }
}

void Listener::stop(Clock::duration grace) {
    stopping_ = true;
    socket_.stop_reading();
    acceptor_.join();
    std::unique_lock lock(mutex_);
    const auto all_closed = [&] { return connections_.empty(); };
    for (Connection& connection : connections_) connection.wind_down();
    if (closed_.wait_for(lock, grace, all_closed)) return;
    for (Connection& connection : connections_) connection.cut();
    closed_.wait(lock, all_closed);
}

}  // namespace cbp::server
