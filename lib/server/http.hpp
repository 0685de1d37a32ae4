// Requests and responses, free of how they travel.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cbp::server {

using Texts = std::map<std::string, std::string, std::less<>>;

// Empty if it is not there.
inline std::string_view lookup(const Texts& texts, std::string_view name) {
    const auto found = texts.find(name);
    return found == texts.end() ? std::string_view() : found->second;
}

struct Request {
    std::string method;
    std::string path;                   // as it was sent
    std::vector<std::string> segments;  // of the path, decoded
    Texts query;
    Texts headers;  // by their names in lower case
    std::string body;
};

// Gives false once the client has gone. Empty text only asks that.
using Send = std::function<bool(std::string_view)>;

struct Response {
    int status = 200;
    std::string content_type;
    std::string body;
    std::string headers;                      // more of them, each ended by CRLF
    std::function<void(const Send&)> stream;  // follows the body, and ends the connection
};

// Becomes a problem document.
class Refusal : public std::runtime_error {
public:
    Refusal(int code, const std::string& detail, std::string more_headers = {})
        : std::runtime_error(detail), status(code), headers(std::move(more_headers)) {}

    int status;
    std::string headers;
};

// Its functions are called from many threads. Whatever the first two throw goes to the third.
class Service {
public:
    virtual ~Service() = default;

    // Before the body is read.
    virtual void admit(const Request& request) = 0;
    virtual Response answer(const Request& request) = 0;
    // Called in a catch block.
    virtual Response explain_exception() = 0;
};

std::string_view reason_for(int status);

}  // namespace cbp::server
