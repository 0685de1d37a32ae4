#include "base/whole_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

namespace cbp {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{32} << 10;
constexpr mode_t new_file_mode = 0666;  // less the umask

// Turns SIGPIPE into EPIPE for this thread, without touching the handlers of the program that hosts us.
class PipeSignalBlock {
public:
    PipeSignalBlock() {
        sigemptyset(&pipe_);
        sigaddset(&pipe_, SIGPIPE);
        pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
    }
    ~PipeSignalBlock() {
        const timespec at_once{};
        if (sigismember(&before_, SIGPIPE) == 0) sigtimedwait(&pipe_, nullptr, &at_once);
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t pipe_{};
    sigset_t before_{};
};

// Unlike fs::canonical, this follows a link whose target does not exist yet. The caller has ruled out loops.
fs::path follow_links(fs::path path) {
    for (;;) {
        std::error_code not_a_link;
        const fs::path target = fs::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / target;
    }
}

// /dev/stdout may lead to a regular file, and replacing that would lose whatever else the program prints.
int standard_stream_of(const struct stat& file) {
    for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
        struct stat stream{};
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
            return descriptor;
        }
    }
    return -1;
}

int share_stream(int descriptor) {
    std::fflush(descriptor == STDOUT_FILENO ? stdout : stderr);
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

// Gives the first name beside `target` under which `create` succeeds, or nothing, with errno set.
std::string claim_name_beside(const fs::path& target, const auto& create) {
    for (unsigned attempt = 0;; ++attempt) {
        std::string name = target.parent_path() / fmt::format(".cbp-{}-{}.tmp", getpid(), attempt);
        if (create(name.c_str())) return name;
        if (errno != EEXIST) return {};
    }
}

std::string link_to(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

FileError::FileError(std::string_view verb, std::string_view path, int error_number)
    : runtime_error(fmt::format("cannot {} {}: {}", verb, path, std::generic_category().message(error_number))) {}

WholeFile::WholeFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    struct stat existing{};
    if (path == "-") {
        descriptor_ = share_stream(STDOUT_FILENO);
    } else if (stat(path.c_str(), &existing) != 0) {
        if (errno != ENOENT || path.empty()) fail(errno);
        target_ = follow_links(path);
        open_temporary();
    } else if (const int stream = standard_stream_of(existing); stream >= 0) {
        descriptor_ = share_stream(stream);
    } else if (!S_ISREG(existing.st_mode)) {
        descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
        if (access(path.c_str(), W_OK) != 0) fail(errno);  // a rename would not ask
        target_ = follow_links(path);
        open_temporary();
        fchmod(descriptor_, existing.st_mode & ACCESSPERMS);  // not every file system has permissions
    }
    if (descriptor_ < 0) fail(errno);
}

WholeFile::~WholeFile() { discard(); }

// Where the system allows it the file has no name until commit(), so that a killed program leaves nothing behind.
void WholeFile::open_temporary() {
    const fs::path folder = fs::path(target_).parent_path() / ".";
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
    if (descriptor_ >= 0 && access(link_to(descriptor_).c_str(), F_OK) == 0) return;
    discard();
    temporary_ = claim_name_beside(target_, [&](const char* name) {
        descriptor_ = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
        return descriptor_ >= 0;
    });
    if (temporary_.empty()) fail(errno);
}

void WholeFile::write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() < buffer_bytes) {
        buffer_ += bytes;
        return;
    }
    write_through(buffer_);
    buffer_.clear();
    write_through(bytes);
}

void WholeFile::write_through(std::string_view bytes) {
    if (bytes.empty()) return;
    const PipeSignalBlock block;
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail(errno);
        if (written > 0) bytes.remove_prefix(written);
    }
}

void WholeFile::commit() {
    write_through(buffer_);
    if (!target_.empty() && temporary_.empty()) {
        temporary_ = claim_name_beside(target_, [&](const char* name) {
            return linkat(AT_FDCWD, link_to(descriptor_).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
        });
        if (temporary_.empty()) fail(errno);
    }
    // A network file system may report a full disk only now.
    if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
    if (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
    temporary_.clear();
}

void WholeFile::fail(int error_number) {
    discard();
    throw FileError("write", name_, error_number);
}

void WholeFile::discard() noexcept {
    if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
    if (!temporary_.empty()) unlink(temporary_.c_str());
    temporary_.clear();
}

void write_whole_file(const std::string& path, std::string_view bytes) {
    WholeFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace cbp
