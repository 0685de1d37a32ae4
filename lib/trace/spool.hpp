// Keeps the events of a run, so that it can be read like a file and its causes followed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "trace/event.hpp"
#include "trace/reader.hpp"
#include "trace/scratch_buffer.hpp"
#include "trace/text_lines.hpp"

namespace cbp::trace {

// An event that owns its text.
struct SpooledEvent {
    std::uint64_t tick = 0;
    std::string line;
    Span rule;
    std::uint64_t id = 0;
    std::uint64_t cause = 0;
};

// Holds about `memory_bytes` in memory and the rest in unnamed temporary files, whose failures throw FileError.
// Ids must rise from event to event, and may have gaps.
class Spool final : public Sink {
public:
    static constexpr std::size_t default_memory_bytes = std::size_t{8} << 20;

    explicit Spool(std::size_t memory_bytes = default_memory_bytes);

    void take(const Event& event) override;
    std::uint64_t size() const;  // in events

    // Gives the events with their rules, ids and causes, on the lines that they would have in a file.
    // The spool must outlive the reader.
    Reader read(std::string name) const;

    std::optional<SpooledEvent> find(std::uint64_t id) const;
    std::optional<SpooledEvent> at_line(std::uint64_t line_number) const;

private:
    SpooledEvent at_index(std::uint64_t index) const;

    ScratchBuffer text_;     // a text trace, so that it is compared with a file byte for byte
    ScratchBuffer origins_;  // a record of fixed size for each event
    TextEncoder encoder_;
    std::string encoded_;
};

}  // namespace cbp::trace
