#include "trace/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/whole_file.hpp"

namespace cbp::trace {
namespace {

class FileInput final : public Input {
public:
    explicit FileInput(const std::string& path)
        : name_(path == "-" ? "standard input" : path),
          descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
        if (descriptor_ < 0) throw FileError("read", name_, errno);
        start_ = lseek(descriptor_, 0, SEEK_CUR);
    }
    ~FileInput() override { close(descriptor_); }

    std::size_t read(std::span<char> into) override {
        for (;;) {
            const ssize_t size = ::read(descriptor_, into.data(), into.size());
            if (size >= 0) return size;
            if (errno != EINTR) throw FileError("read", name_, errno);
        }
    }

    bool rewind() override { return start_ >= 0 && lseek(descriptor_, start_, SEEK_SET) == start_; }

private:
    std::string name_;
    int descriptor_;
    off_t start_ = 0;  // negative for a pipe
};

class MemoryInput final : public Input {
public:
    explicit MemoryInput(std::string bytes) : bytes_(std::move(bytes)) {}

    std::size_t read(std::span<char> into) override {
        const std::size_t size = bytes_.copy(into.data(), into.size(), offset_);
        offset_ += size;
        return size;
    }

    bool rewind() override {
        offset_ = 0;
        return true;
    }

private:
    std::string bytes_;
    std::size_t offset_ = 0;
};

}  // namespace

std::unique_ptr<Input> file_input(const std::string& path) { return std::make_unique<FileInput>(path); }
std::unique_ptr<Input> memory_input(std::string bytes) { return std::make_unique<MemoryInput>(std::move(bytes)); }

}  // namespace cbp::trace
