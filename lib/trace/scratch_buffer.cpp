#include "trace/scratch_buffer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/whole_file.hpp"

namespace cbp::trace {

ScratchBuffer::~ScratchBuffer() {
    if (descriptor_ >= 0) close(descriptor_);
}

void ScratchBuffer::append(std::string_view bytes) {
    if (tail_.size() + bytes.size() > memory_bytes_) spill();
    tail_ += bytes;
}

std::size_t ScratchBuffer::read(std::uint64_t offset, std::span<char> into) const {
    std::size_t done = 0;
    while (done < into.size() && offset + done < spilled_) {
        const std::size_t wanted = std::min<std::uint64_t>(into.size() - done, spilled_ - offset - done);
        const ssize_t size = pread(descriptor_, into.data() + done, wanted, static_cast<off_t>(offset + done));
        if (size > 0) {
            done += size;
        } else if (size == 0 || errno != EINTR) {
            throw FileError("read", name_, size == 0 ? EIO : errno);
        }
    }
    if (done == into.size() || offset + done >= size()) return done;
    return done + tail_.copy(into.data() + done, into.size() - done, offset + done - spilled_);
}

void ScratchBuffer::spill() {
    if (descriptor_ < 0) {
        const char* const chosen = std::getenv("TMPDIR");
        const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
        name_ = "a temporary file in " + folder;
        std::string path = folder + "/cbp-XXXXXX";
        descriptor_ = mkostemp(path.data(), O_CLOEXEC);
        if (descriptor_ < 0) throw FileError("create", name_, errno);
        unlink(path.c_str());
    }
    for (std::size_t done = 0; done < tail_.size();) {
        const ssize_t size =
            pwrite(descriptor_, tail_.data() + done, tail_.size() - done, static_cast<off_t>(spilled_ + done));
        if (size < 0 && errno != EINTR) throw FileError("write", name_, errno);
        if (size > 0) done += size;
    }
    spilled_ += tail_.size();
    tail_.clear();
}

}  // namespace cbp::trace
