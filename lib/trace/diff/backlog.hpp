// A queue of events, packed into one allocation because every entity may have one.
#pragma once

#include <string>

#include "trace/reader.hpp"

namespace cbp::trace::diff {

class Backlog {
public:
    bool empty() const { return packed_.empty(); }
    std::size_t bytes() const { return packed_.size() - head_; }

    Entry front() const;  // without its origin; lasts until the queue changes
    void push(const Entry& entry);
    void pop();
    void clear();

private:
    std::string packed_;
    std::size_t head_ = 0;
};

}  // namespace cbp::trace::diff
