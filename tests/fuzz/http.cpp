// An input is some requests, each `METHOD TARGET` and then its body on the next lines. They go straight to the router,
// through no socket. A target that starts with `~` is under a simulation that is made for the input.
#include <spdlog/spdlog.h>
#include <zlib.h>

#include "fuzz/support/inputs.hpp"
#include "fuzz/support/target.hpp"
#include "server/decoding.hpp"
#include "server/router.hpp"

namespace cbp::fuzz {
namespace {

using server::Response;

constexpr std::string_view creation = "POST /simulations\n{\"file\": \"expression.yaml\"}";
// The first byte of what zlib makes.
constexpr char deflated_mark = 'x';

const server::Options options{.root = in_project("tests/fuzz"),
                              .most_body_bytes = 1 << 16,
                              .most_entities = 300,
                              .budget = std::chrono::milliseconds(200)};

// What a connection would make of it.
server::Request request_for(std::string_view text, const std::string& simulation) {
    const std::string_view head = text.substr(0, text.find('\n'));
    const std::string_view body = text.substr(std::min(head.size() + 1, text.size()));
    server::Request request{.method = std::string(head.substr(0, head.find(' '))), .headers = {{"host", "localhost"}}};
    std::string target(head.substr(std::min(request.method.size() + 1, head.size())));
    if (target.starts_with('~')) target.replace(0, 1, simulation);
    server::read_target(target, request);
    request.body = server::decoded_body(body.starts_with("cbp-snapshot") ? resealed(body) : std::string(body),
                                        body.starts_with(deflated_mark) ? "deflate" : "", options.most_body_bytes);
    return request;
}

// Deletes the simulations that it made.
class Client {
public:
    Client() {
        ask(creation);
        require(made_.size() == 1, "a simulation is made");
    }
    ~Client() {
        for (const std::string& location : made_) ask("DELETE " + location);
    }

    Response ask(std::string_view text) {
        // It lasts, so that the scenario is compiled once.
        static const std::unique_ptr<server::Service> router = server::make_router(options, true);
        Response response;
        try {
            const server::Request request = request_for(text, made_.empty() ? "" : made_.front());
            router->admit(request);
            response = router->answer(request);
        } catch (...) {
            response = router->explain_exception();
        }
        require(response.status < 500, "no request is the server's fault: " + response.body);
        constexpr std::string_view location = "Location: ";
        if (response.headers.starts_with(location))
            made_.push_back(response.headers.substr(location.size(), response.headers.find('\r') - location.size()));
        return response;
    }

private:
    std::vector<std::string> made_;
};

std::string deflated(std::string_view text) {
    uLongf size = compressBound(text.size());
    std::string bytes(size, '\0');
    compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()), text.size());
    return bytes.substr(0, size);
}

}  // namespace

const bool takes_text = true;

// requests.txt has an empty line between two inputs, and `---` between two requests of one.
std::vector<std::string> seeds() {
    std::vector<std::string> all{"PUT ~/state\n" + Client().ask("GET ~/state").body,
                                 "POST ~/step\n" + deflated(R"({"ticks": 2})")};
    std::string text = contents_of(in_project("tests/fuzz/requests.txt"));
    for (std::size_t at = 0; (at = text.find("\n---\n", at)) != std::string::npos;) text.replace(at, 5, 1, separator);
    for (std::size_t at = 0; at < text.size(); at += all.back().size() + 2)
        all.push_back(text.substr(at, text.find("\n\n", at) - at));
    return all;
}

void try_input(std::string_view input) {
    spdlog::set_level(spdlog::level::off);
    Client client;
    // A snapshot's bytes may hold the separator.
    const bool is_binary = input.find("cbp-snapshot") != std::string_view::npos;
    for (const std::string_view request : is_binary ? std::vector{input} : parts_of(input)) client.ask(request);
    for (const char* request : {"POST ~/step\n{}", "GET ~/entities", "GET ~/view"}) client.ask(request);
}

}  // namespace cbp::fuzz
