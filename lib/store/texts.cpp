#include "store/texts.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace cbp::store {
namespace {

using program::Word;

constexpr std::size_t overhead_bytes = 96;

}  // namespace

Texts::Texts(const Texts& other) : constants_(other.constants_) { *this = other; }

Texts& Texts::operator=(const Texts& other) {
    if (this == &other) return *this;
    constants_ = other.constants_;
    made_ = other.made_;
    vacant_ = other.vacant_;
    bytes_ = other.bytes_;
    sweep_at_ = other.sweep_at_;
    ids_.clear();
    return *this;
}

std::string_view Texts::operator[](Word id) const {
    if (id < constants_->size()) return (*constants_)[id];
    const std::scoped_lock lock(mutex_);
    return *made_[id - constants_->size()];
}

bool Texts::is_full() const {
    const std::scoped_lock lock(mutex_);
    return bytes_ > limits::all_text_bytes;
}

void Texts::index_all() {
    Word id = 0;
    for (const std::string& text : *constants_) ids_.emplace(text, id++);
    for (const auto& text : made_) {
        if (text) ids_.emplace(*text, id);
        ++id;
    }
}

Word Texts::intern(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (ids_.empty()) index_all();
    if (const auto found = ids_.find(text); found != ids_.end()) return found->second;

    if (vacant_.empty()) {
        vacant_.push_back(made_.size());
        made_.emplace_back();
    }
    const Word place = vacant_.back();
    vacant_.pop_back();
    made_[place] = std::make_shared<const std::string>(text);
    bytes_ += text.size() + overhead_bytes;
    return ids_.emplace(*made_[place], constants_->size() + place).first->second;
}

void Texts::sweep(const std::vector<Word>& in_use) {
    std::vector<bool> kept(made_.size());
    for (const Word id : in_use) {
        if (id >= constants_->size()) kept[id - constants_->size()] = true;
    }
    for (Word place = 0; place < made_.size(); ++place) {
        if (kept[place] || !made_[place]) continue;
        bytes_ -= made_[place]->size() + overhead_bytes;
        ids_.erase(*made_[place]);
        made_[place].reset();
        vacant_.push_back(place);
    }
    sweep_at_ = std::min(std::max({sweep_at_, 2 * bytes_, in_use.size() * sizeof(Word)}), limits::all_text_bytes / 2);
}

}  // namespace cbp::store
