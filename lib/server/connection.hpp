// HTTP/1.1 with one client.
#pragma once

#include <atomic>

#include "server/http.hpp"
#include "server/socket.hpp"

namespace cbp::server {

class Connection {
public:
    Connection(Socket socket, Service& service, std::size_t most_body_bytes)
        : socket_(std::move(socket)), service_(service), most_body_bytes_(most_body_bytes) {}

    // Until either side ends it.
    void serve();

    // The rest is for other threads.
    static constexpr Clock::time_point busy = Clock::time_point::max();
    // Since when it has been waiting for a whole request.
    Clock::time_point waiting_since() const { return waiting_since_; }
    // It takes no more requests, but may still answer one.
    void wind_down();
    void cut();

private:
    struct Exchange;
    bool receive(Clock::time_point deadline);
    bool read_request(Exchange& exchange);
    bool respond(const Exchange& exchange, const Response& response);

    Socket socket_;
    Service& service_;
    std::size_t most_body_bytes_;
    std::string unread_;
    std::atomic<Clock::time_point> waiting_since_ = Clock::now();
    std::atomic<bool> winding_down_ = false;
};

}  // namespace cbp::server
