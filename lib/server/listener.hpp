// Gives each connection a thread, so that none waits for another.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "server/connection.hpp"

namespace cbp::server {

class Listener {
public:
    Listener(const Socket& listening, Service& service, std::size_t most_body_bytes);
    // Waits for the replies under way, and cuts those that are not taken within `grace`.
    void stop(Clock::duration grace);

private:
    void accept_all();
    void start(Socket socket);

    const Socket& socket_;
    Service& service_;
    std::size_t most_body_bytes_;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    std::condition_variable closed_;
    std::list<Connection> connections_;
    std::thread acceptor_;
};

}  // namespace cbp::server
