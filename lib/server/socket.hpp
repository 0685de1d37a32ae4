// A TCP socket on which nothing waits past a deadline.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace cbp::server {

using Clock = std::chrono::steady_clock;

class Socket {
public:
    // `approve` sees the host's address before any socket is made. Throws StartError.
    static Socket listening(const std::string& host, std::uint16_t port,
                            const std::function<void(const std::string& address)>& approve);

    explicit Socket(int descriptor) : descriptor_(descriptor) {}
    Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    ~Socket();

    explicit operator bool() const { return descriptor_ >= 0; }
    // Its own, in numbers.
    std::pair<std::string, std::string> address_and_port() const;
    // Not open if that failed.
    Socket accept() const;

    // Gives 0 at the end, and when it is too late.
    std::size_t read(std::span<char> into, Clock::time_point deadline) const;
    bool write(std::string_view bytes, Clock::time_point deadline) const;
    bool is_abandoned() const;
    // Another thread may call these, which end any wait.
    void stop_reading() const;
    void stop_writing() const;

private:
    bool wait_for(short events, Clock::time_point deadline) const;

    int descriptor_;
};

}  // namespace cbp::server
