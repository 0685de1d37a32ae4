// The only user of Beast, which parses. Its own input and output would need an event loop to have time limits.
#include "server/connection.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/decoding.hpp"
#include "server/limits.hpp"

namespace cbp::server {
namespace {

namespace http = boost::beast::http;
using Parser = http::request_parser<http::string_body>;

std::string text_of(boost::beast::string_view view) { return {view.data(), view.size()}; }

void read_head(const Parser& parser, Request& request) {
    request.method = text_of(parser.get().method_string());
    read_target(text_of(parser.get().target()), request);
    for (const auto& header : parser.get()) {
        std::string& value = request.headers[lower_case(text_of(header.name_string()))];
        value += (value.empty() ? "" : ", ") + text_of(header.value());
    }
    if (request.headers.contains("transfer-encoding") && !parser.chunked())
        throw Refusal(400, "the only Transfer-Encoding is chunked");
}

Refusal refusal_for(boost::beast::error_code error, std::size_t most_body_bytes) {
    if (error == http::error::body_limit) return body_too_large(most_body_bytes);
    if (error == http::error::header_limit)
        return {431, fmt::format("the headers are larger than the limit of {} bytes", limits::header_bytes)};
    return {400, "the request is not HTTP/1.1: " + error.message()};
}

}  // namespace

struct Connection::Exchange {
    Request request;
    bool keeps_alive = false;  // never if the request was not read to its end
};

std::string_view reason_for(int status) {
    const boost::beast::string_view reason = http::obsolete_reason(static_cast<http::status>(status));
    return {reason.data(), reason.size()};
}

bool Connection::receive(Clock::time_point deadline) {
    std::array<char, 16 << 10> bytes;
    const std::size_t count = socket_.read(bytes, deadline);
    unread_.append(bytes.data(), count);
    return count != 0;
}

// False if the client went away.
bool Connection::read_request(Exchange& exchange) {
    const Clock::time_point deadline = Clock::now() + limits::transfer;
    Parser parser;
    parser.header_limit(limits::header_bytes);
    parser.body_limit(most_body_bytes_);
    Request& request = exchange.request;
    for (std::size_t head_bytes = 0; !parser.is_done();) {
        const bool had_head = parser.is_header_done();
        boost::beast::error_code error = http::error::need_more;
        const std::size_t taken = unread_.empty() ? 0 : parser.put(boost::asio::buffer(unread_), error);
        unread_.erase(0, taken);
        // The parser allows its limit twice: for the first line, and for the headers.
        if (!had_head && (head_bytes += taken) > limits::header_bytes) error = http::error::header_limit;
        // The line that begins a chunk, and the trailers, have no limit in the parser.
        if (error == http::error::need_more && unread_.size() > limits::header_bytes) error = http::error::header_limit;
        if (error == http::error::need_more) {
            if (receive(deadline)) continue;
            if (Clock::now() < deadline) return false;
            throw Refusal(408,
                          fmt::format("the request took more than {} seconds to arrive", limits::transfer.count()));
        }
        if (error) throw refusal_for(error, most_body_bytes_);
        if (had_head || !parser.is_header_done()) continue;
        read_head(parser, request);
        service_.admit(request);
        if (request.headers.contains("expect") && !parser.is_done())
            socket_.write("HTTP/1.1 100 Continue\r\n\r\n", deadline);
    }
    exchange.keeps_alive = parser.keep_alive() && parser.get().version() == 11;
    request.body =
        decoded_body(std::move(parser.get().body()), lookup(request.headers, "content-encoding"), most_body_bytes_);
    return true;
}

// False if the connection must end.
bool Connection::respond(const Exchange& exchange, const Response& response) {
    const bool goes_on = exchange.keeps_alive && !response.stream && !winding_down_;
    std::string bytes = fmt::format(
        "HTTP/1.1 {} {}\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n{}{}", response.status,
        reason_for(response.status), response.headers, goes_on ? "" : "Connection: close\r\n");
    if (!response.content_type.empty()) bytes += "Content-Type: " + response.content_type + "\r\n";
    if (!response.stream && response.status != 204)
        bytes += fmt::format("Content-Length: {}\r\n", response.body.size());
    bytes += "\r\n";
    const bool has_body = exchange.request.method != "HEAD";
    if (has_body) bytes += response.body;
    if (!socket_.write(bytes, Clock::now() + limits::transfer)) return false;
    if (response.stream && has_body) {
        response.stream([&](std::string_view text) {
            return socket_.write(text, Clock::now() + limits::transfer) && !socket_.is_abandoned();
        });
    }
    return goes_on;
}

void Connection::serve() {
    while (!unread_.empty() || receive(Clock::now() + limits::idle)) {
        const Clock::time_point start = Clock::now();
        Exchange exchange;
        Response response;
        try {
            if (!read_request(exchange)) return;
            waiting_since_ = busy;
            response = service_.answer(exchange.request);
        } catch (...) {
            response = service_.explain_exception();
        }
        const std::chrono::duration<double, std::milli> taken = Clock::now() - start;
        // A reply that is not being taken is as good a reason to make way as a request that does not come.
        if (!response.stream) waiting_since_ = Clock::now();
        const bool goes_on = respond(exchange, response);
        // The query is left out, as it may hold the token.
        spdlog::info("{} {} {} {:.2f} ms", exchange.request.method, exchange.request.path, response.status,
                     taken.count());
        if (!goes_on) break;
    }
    // Closing with bytes unread would reset the connection, and the client might never see why it was refused.
    socket_.stop_writing();
    for (const auto deadline = Clock::now() + std::chrono::seconds(1); receive(deadline);) unread_.clear();
}

void Connection::wind_down() {
    winding_down_ = true;
    socket_.stop_reading();
}

void Connection::cut() {
    waiting_since_ = busy;
    wind_down();
    socket_.stop_writing();
}

}  // namespace cbp::server
