#include "server/guard.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "server/decoding.hpp"

namespace cbp::server {
namespace {

bool is_address(const std::string& name) {
    in6_addr address{};
    return inet_pton(AF_INET, name.c_str(), &address) == 1 || inet_pton(AF_INET6, name.c_str(), &address) == 1;
}

// Without brackets and port. Empty if it is malformed.
std::string name_in(const std::string& host) {
    const bool bracketed = host.starts_with('[');
    const std::size_t end = std::min(host.find(bracketed ? ']' : ':'), host.size());
    if (host.find_first_not_of("0123456789", end + (bracketed ? 2 : 1)) != std::string::npos) return {};
    return bracketed ? host.substr(1, end - 1) : host.substr(0, end);
}

// Its time does not depend on where they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
    std::size_t difference = given.size() ^ secret.size();
    for (std::size_t at = 0; at < given.size(); ++at)
        difference |= static_cast<unsigned char>(given[at] ^ secret[at % secret.size()]);
    return difference == 0;
}

}  // namespace

bool is_loopback(const std::string& address) {
    return address == "::1" || (address.starts_with("127.") && is_address(address));
}

void check_site(const Request& request, const Options& options, bool on_loopback) {
    const std::string host = lower_case(lookup(request.headers, "host"));
    const std::string name = name_in(host);
    const bool is_own = name == "localhost" || name == lower_case(options.host) ||
                        (on_loopback ? is_loopback(name) : is_address(name)) ||
                        std::ranges::find(options.names, name, lower_case) != options.names.end();
    if (name.empty() || !is_own) throw Refusal(403, "the Host header does not name this server; see --allow-host");
    const std::string origin = lower_case(lookup(request.headers, "origin"));
    if (request.headers.contains("origin") && origin != "http://" + host && origin != "https://" + host)
        throw Refusal(403, "requests from the pages of other sites are refused");
}

void check_token(const Request& request, const Options& options) {
    if (options.token.empty()) return;
    constexpr std::string_view scheme = "bearer ";
    const std::string_view header = lookup(request.headers, "authorization");
    // A browser's EventSource cannot set a header.
    const std::string_view given =
        lower_case(header).starts_with(scheme) ? header.substr(scheme.size()) : lookup(request.query, "token");
    if (!is_same_secret(given, options.token))
        throw Refusal(401, "send the token as `Authorization: Bearer TOKEN`", "WWW-Authenticate: Bearer\r\n");
}

}  // namespace cbp::server
