#include "server/router.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "server/decoding.hpp"
#include "server/guard.hpp"
#include "server/routes.hpp"

namespace cbp::server {
namespace {

Response problem(int status, std::string_view detail, const std::vector<Problem>& places = {},
                 std::string headers = {}) {
    Json json{{"type", "about:blank"}, {"title", reason_for(status)}, {"status", status}, {"detail", detail}};
    Json& diagnostics = json["diagnostics"] = Json::array();
    for (const Problem& place : places) diagnostics.push_back(json_of(place));
    return {status, "application/problem+json", text_of(json) + "\n", std::move(headers)};
}

int status_for(Error::Kind kind) {
    if (kind == Error::Kind::not_found) return 404;
    return kind == Error::Kind::conflict ? 409 : 422;
}

bool is_parameter(std::string_view segment) { return segment.starts_with('{'); }

class Router final : public Service {
public:
    Router(const Options& options, bool on_loopback) : registry(options), on_loopback_(on_loopback) {
        for (const Route& route : routes()) patterns_.emplace_back(&route, split(route.path, '/'));
    }

    Registry registry;

    void admit(const Request& request) override {
        check_site(request, registry.options, on_loopback_);
        const bool is_public =
            request.path == "/health" || request.path == "/openapi.json" || page_for(request) != nullptr;
        if (!is_public) check_token(request, registry.options);
    }

    Response answer(const Request& request) override {
        if (const Page* page = page_for(request))
            return {200, page->content_type, page->text, "X-Frame-Options: DENY\r\n"};
        std::vector<std::string_view> allowed;
        for (const auto& [route, pattern] : patterns_) {
            const auto fits = [](std::string_view wanted, std::string_view given) {
                return is_parameter(wanted) || wanted == given;
            };
            if (!std::ranges::equal(pattern, request.segments, fits)) continue;
            if (route->method == method_of(request)) return follow(*route, pattern, request);
            allowed.push_back(route->method);
        }
        if (allowed.empty()) throw Refusal(404, "there is no such route; /openapi.json lists them");
        const std::string methods = fmt::format("{}", fmt::join(allowed, ", "));
        throw Refusal(405, "this route takes " + methods, "Allow: " + methods + "\r\n");
    }

    Response explain_exception() override {
        try {
            throw;
        } catch (const Refusal& refusal) {
            return problem(refusal.status, refusal.what(), {}, refusal.headers);
        } catch (const Error& error) {
            return problem(status_for(error.kind()),
                           error.problems().empty() ? error.what() : error.problems().front().message,
                           error.problems());
        } catch (const std::bad_alloc&) {
            return problem(503, "the server is out of memory");
        } catch (const std::exception& error) {
            spdlog::error("a request failed: {}", error.what());
            return problem(500, error.what());
        }
    }

private:
    using Pattern = std::vector<std::string_view>;

    static std::string_view method_of(const Request& request) {
        return request.method == "HEAD" ? "GET" : std::string_view(request.method);
    }

    const Page* page_for(const Request& request) const {
        const std::vector<Page>& pages = registry.options.pages;
        const auto found = std::ranges::find(pages, request.path, &Page::path);
        return found != pages.end() && method_of(request) == "GET" ? &*found : nullptr;
    }

    Response follow(const Route& route, const Pattern& pattern, const Request& request) {
        Ask ask{registry, request};
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (!is_parameter(pattern[at])) continue;
            const std::string name(pattern[at].substr(1, pattern[at].size() - 2));
            ask.parameters[name] = parse_parameter(name, request.segments[at]);
        }
        for (const auto& [name, text] : request.query) {
            if (name == "token") continue;
            if (std::ranges::find(route.query, name) == route.query.end())
                throw Refusal(422, fmt::format("this route has no parameter '{}'", name));
            ask.parameters[name] = parse_parameter(name, text);
        }
        if (!route.takes.empty() && route.takes.find('/') == std::string_view::npos)
            ask.body = parse_body(request.body, route.takes);

        std::unique_lock<std::mutex> lock;
        if (ask.parameters.contains("id")) {
            ask.instance = registry.find(ask.parameters["id"]);
            lock = std::unique_lock(ask.instance->mutex);
            if (ask.instance->is_closed()) throw Refusal(404, "the simulation has been deleted");
        }
        ask.deadline = Clock::now() + registry.options.budget;
        Response response = route.answer(ask);
        response.status = route.status;
        return response;
    }

    bool on_loopback_;
    std::vector<std::pair<const Route*, Pattern>> patterns_;
};

}  // namespace

void Ask::check_budget() const {
    if (Clock::now() > deadline) throw Refusal(422, "the request asks for more work than its budget allows");
}

const std::vector<Route>& routes() {
    static const std::vector<Route> all = [] {
        std::vector<Route> list{{"GET", "/health", "Answers while the server is up", "", "Health",
                                 [](const Ask&) { return reply({{"status", "ok"}, {"version", version()}}); }},
                                {"GET", "/openapi.json", "This document", "", "application/json",
                                 [](const Ask&) { return reply(openapi_document()); }}};
        for (const auto& more : {simulation_routes(), entity_routes(), history_routes()})
            list.insert(list.end(), more.begin(), more.end());
        return list;
    }();
    return all;
}

std::unique_ptr<Service> make_router(const Options& options, bool on_loopback) {
    return std::make_unique<Router>(options, on_loopback);
}

}  // namespace cbp::server
