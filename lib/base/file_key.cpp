#include "base/file_key.hpp"

#include <filesystem>

namespace cbp {

std::string file_key(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    return canonical.empty() ? path : canonical.string();
}

}  // namespace cbp
