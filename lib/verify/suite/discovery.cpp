#include "verify/suite/discovery.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>

#include "base/file_key.hpp"
#include "base/whole_file.hpp"
#include "verify/parallel.hpp"

namespace cbp::verify {
namespace {

namespace fs = std::filesystem;

struct Candidate {
    std::string path;
    bool named = false;
    std::string key;
    std::optional<ScenarioFile> file;
    std::set<std::string> includes;  // keys, directly or not
    bool foreign = false;
};

bool is_named_like_a_trace(std::string_view name) {
    if (name.ends_with(".zst")) name.remove_suffix(4);
    return name.ends_with(".trace") || name.ends_with(".trace.jsonl");
}

struct YarnFolder {
    std::string path;
    std::vector<std::string> projects, scripts;
};

// A project says which scripts belong together. Without one they all do, unless scenarios take some of them apart.
std::vector<std::string> paths_for(YarnFolder folder, const std::vector<Candidate>& candidates) {
    if (!folder.projects.empty() || folder.scripts.empty()) return folder.projects;
    const auto is_used = [&](const std::string& script) {
        const std::string key = file_key(script);
        return std::ranges::any_of(candidates, [&](const Candidate& one) { return one.includes.contains(key); });
    };
    return std::erase_if(folder.scripts, is_used) == 0 ? std::vector{folder.path} : folder.scripts;
}

void walk(const fs::path& folder, std::vector<Candidate>& candidates, std::vector<std::string>& traces,
          YarnFolder& found) {
    std::error_code error;
    std::map<std::string, fs::directory_entry> entries;
    for (fs::directory_iterator next(folder, error); next != fs::directory_iterator(); next.increment(error))
        entries.emplace(next->path().filename(), *next);
    if (error) throw FileError("read", folder.string(), error.value());

    for (const auto& [name, entry] : entries) {
        if (name.starts_with('.')) continue;
        const fs::path path = folder == "." ? fs::path(name) : entry.path();
        if (entry.is_directory(error)) {
            if (!entry.is_symlink(error) && !name.ends_with('~')) walk(path, candidates, traces, found);
        } else if (is_named_like_a_scenario(name) || name.ends_with(".testplan")) {
            candidates.push_back({path});
        } else if (is_named_like_a_trace(name)) {
            traces.push_back(path);
        } else if (name.ends_with(".yarn") || name.ends_with(".yarnproject")) {
            (name.ends_with(".yarn") ? found.scripts : found.projects).push_back(path);
        }
    }
}

void open(Candidate& candidate) {
    candidate.key = file_key(candidate.path);
    const ScenarioFile& file = candidate.file.emplace(candidate.path);
    candidate.foreign = !candidate.named && file.is_foreign();
    // What a replay includes has input and expectations that only a run of its own puts to the test.
    if (file.is_replay()) return;
    for (const std::string& path : file.included()) candidate.includes.insert(file_key(path));
}

}  // namespace

bool is_named_like_a_scenario(const std::string& path) {
    std::string extension = fs::path(path).extension();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension == ".yaml" || extension == ".yml";
}

Discovery discover(const std::vector<std::string>& paths, unsigned threads) {
    Discovery discovery;
    std::vector<Candidate> candidates;
    std::vector<YarnFolder> yarn_folders;
    for (const std::string& path : paths) {
        std::error_code error;
        const fs::file_status status = fs::status(path, error);
        if (error) throw FileError("read", path, error.value());
        if (fs::is_directory(status))
            walk(path, candidates, discovery.traces, yarn_folders.emplace_back(YarnFolder{path}));
        else
            candidates.push_back({path, true});
    }
    in_parallel(candidates.size(), threads, [&](std::size_t place) { open(candidates[place]); });

    for (const YarnFolder& folder : yarn_folders)
        std::ranges::copy(paths_for(folder, candidates), std::back_inserter(discovery.yarn));

    std::map<std::string_view, Candidate*> by_key;
    for (Candidate& candidate : candidates) {
        Candidate& first = *by_key.emplace(candidate.key, &candidate).first->second;
        first.named = first.named || candidate.named;
    }
    std::set<const Candidate*> parts;
    for (const Candidate& includer : candidates) {
        if (includer.foreign) continue;
        for (const std::string& key : includer.includes) {
            // Files that include each other are all kept, or none of them would run.
            const auto part = by_key.find(key);
            if (part != by_key.end() && !part->second->includes.contains(includer.key)) parts.insert(part->second);
        }
    }
    for (Candidate& candidate : candidates) {
        if (by_key.at(candidate.key) != &candidate) continue;
        if (!candidate.named && parts.contains(&candidate))
            discovery.included.push_back(candidate.path);
        else if (!candidate.named && candidate.foreign)
            discovery.foreign.push_back(candidate.path);
        else
            discovery.scenarios.push_back({candidate.path, std::move(*candidate.file)});
    }
    return discovery;
}

}  // namespace cbp::verify
