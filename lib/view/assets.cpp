#include "view/assets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "view/json.hpp"
#include "view/text.hpp"

namespace cbp::view {
namespace {

struct Asset {
    std::string_view path;
    std::string_view content;
};

constexpr Asset assets[] = {
#include "assets.inc"
};

std::string data_url(std::string_view script) {
    std::string url = "data:text/javascript;charset=utf-8,";
    for (const char byte : script) {
        if (byte == '%' || byte == '#' || byte == '\n')
            url += fmt::format("%{:02X}", static_cast<int>(byte));
        else
            url += byte;
    }
    return url;
}

// Within a script element only `<` can end it, and JSON has that only in its strings.
std::string script_json(std::string_view json) {
    std::string safe;
    safe.reserve(json.size());
    for (const char byte : json) {
        if (byte == '<')
            safe += "\\u003c";
        else
            safe += byte;
    }
    return safe;
}

}  // namespace

std::string_view asset(std::string_view path) { return std::ranges::find(assets, path, &Asset::path)->content; }

// The scripts stay separate modules: an import map gives each its name, `#run/map.js` for run/map.js.
std::string make_page(std::string_view kind, std::string_view title, std::string_view data) {
    std::string imports = "{";
    std::string styles;
    for (const auto& [path, content] : assets) {
        const bool is_shared = path.find('/') == std::string_view::npos;
        if (!is_shared && !path.starts_with(kind)) continue;
        if (path.ends_with(".css")) styles += content;
        if (path.ends_with(".js"))
            json::append(imports, fmt::format("\"#{}\":{}", path, json::text(data_url(content))));
    }
    return fmt::format(
        fmt::runtime(asset("frame.html")), fmt::arg("title", xml_text(title)), fmt::arg("styles", styles),
        fmt::arg("body", asset(fmt::format("{}/body.html", kind))), fmt::arg("data", script_json(data)),
        fmt::arg("imports", script_json(json::object({{"imports", imports + "}"}}))), fmt::arg("kind", kind));
}

}  // namespace cbp::view
