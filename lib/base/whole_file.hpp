// Files that are written whole or not at all.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace cbp {

// A file could not be read or written. The message names it and is fit to show.
class FileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    // "cannot VERB PATH: what `error_number` means".
    FileError(std::string_view verb, std::string_view path, int error_number);
};

// Writes to a temporary file beside `path`, which takes its place on commit(). Until then, and after any failure,
// `path` is as it was. Nothing is synced, so this holds when the program dies but not when the machine does.
//
// A replaced file keeps its permissions, and a symbolic link stays: its target is replaced. What cannot be replaced
// (a device, a FIFO, standard output, for which `-` stands) is written directly. Every failure, a full disk and a
// closed pipe included, throws FileError.
class WholeFile {
public:
    explicit WholeFile(const std::string& path);
    WholeFile(const WholeFile&) = delete;
    WholeFile& operator=(const WholeFile&) = delete;
    ~WholeFile();

    void write(std::string_view bytes);  // buffered
    void commit();                       // once, and last

private:
    void open_temporary();
    void write_through(std::string_view bytes);
    [[noreturn]] void fail(int error_number);
    void discard() noexcept;

    std::string name_;       // for messages
    std::string target_;     // empty when writing directly
    std::string temporary_;  // empty while it has no name
    std::string buffer_;
    int descriptor_ = -1;
};

void write_whole_file(const std::string& path, std::string_view bytes);

}  // namespace cbp
