#include <map>

#include "model/loader.hpp"
#include "syntax/encoding.hpp"

namespace cbp::model {
namespace {

class GridReader {
public:
    GridReader(Loader& loader, const Name& name) : loader_(loader), grid_{name} {}

    Grid read(const YamlNode& node) {
        const Fields fields = loader_.fields(&node, keys::grid);
        const YamlNode* solid = loader_.scalar(fields["solid"], "the solid characters");
        grid_.solid = syntax::code_points(solid != nullptr ? solid->text() : "#");
        for (const YamlNode* item : loader_.items(fields["wrap"])) {
            const int axis = loader_.choice(item, {"x", "z", "both"});
            grid_.wrap_x |= axis == 0 || axis == 2;
            grid_.wrap_z |= axis == 1 || axis == 2;
        }
        read_places(fields["place"]);
        read_rows(fields["rows"]);
        if (grid_.rows.empty()) grid_.rows.emplace_back(U" ");
        return std::move(grid_);
    }

private:
    void read_places(const YamlNode* node) {
        for (const auto& [key, value] : loader_.entries(node, "a map of characters to prefabs")) {
            const std::u32string characters = syntax::code_points(key->text());
            const int prefab = loader_.prefabs.resolve(loader_.name(value, "a prefab"), loader_);
            if (characters.size() != 1) {
                loader_.expected(*key, "one character", "give each character its own entry");
            } else if (prefab >= 0) {
                places_[characters.front()] = prefab;
            }
        }
    }

    void read_rows(const YamlNode* node) {
        if (node == nullptr) return;
        const std::string hint = "write 'rows: |' and then the rows, or put each in quotes";
        if (node->is_list() && node->items.empty()) loader_.error(node->span, "the grid has no rows", hint);
        for (const YamlNode* item : node->is_list() ? node->items : std::vector{node}) {
            const std::string& text = item->text();
            if (text.empty()) loader_.expected(*item, "rows of cells", hint);
            for (std::size_t begin = 0; begin < text.size();) {
                const std::size_t end = std::min(text.find('\n', begin), text.size());
                add_row(item->scalar, begin, end);
                begin = end + 1;
            }
        }
    }

    void add_row(const syntax::Snippet& snippet, std::size_t begin, std::size_t end) {
        std::u32string row = syntax::code_points(std::string_view(snippet.text).substr(begin, end - begin));
        if (row.empty() || (!grid_.rows.empty() && row.size() != grid_.rows.front().size())) {
            loader_.error(snippet.span(begin, end),
                          row.empty() ? "this row is empty"
                                      : fmt::format("this row has {} cells, but the first has {}", row.size(),
                                                    grid_.rows.front().size()),
                          "make all rows equally long; spaces at the end count");
            return;
        }
        const int z = static_cast<int>(grid_.rows.size());
        std::size_t at = begin;
        for (std::size_t x = 0; x < row.size(); ++x) {
            const std::size_t next = at + syntax::character_bytes(snippet.text, at);
            if (const auto place = places_.find(row[x]); place != places_.end()) {
                grid_.placements.push_back({place->second, static_cast<int>(x), z, snippet.span(at, next)});
            }
            at = next;
        }
        grid_.rows.push_back(std::move(row));
    }

    Loader& loader_;
    Grid grid_;
    std::map<char32_t, int> places_;
};

}  // namespace

void read_grids(Loader& loader) {
    NameTable names("grid");
    for (const auto& [key, node] : loader.top_entries("grids")) {
        const Name name = loader.bare_name(key, "a grid");
        if (names.define(name, loader)) loader.scenario.grids.push_back(GridReader(loader, name).read(*node));
    }
}

}  // namespace cbp::model
