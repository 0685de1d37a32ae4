// Lowers a checked script to a dialogue. These may throw a Mistake.
#pragma once

#include "model/dialogue.hpp"
#include "yarn/saliency_kind.hpp"
#include "yarn/translator.hpp"

namespace cbp::yarn {

// One way to begin a talk.
struct Opening {
    Span span;
    ExprPtr when;
    const Title* title = nullptr;  // null: no talk begins
};

// steps.cpp
std::vector<model::Step> write_steps(const std::vector<Opening>& openings, Saliency saliency, Translator& translator);
// outline.cpp: `start`, `nodes` and `depth`.
void write_outline(const std::vector<Opening>& openings, const Sources& sources, const Titles& titles,
                   model::Dialogue& dialogue);

// Its line id, or else its place among the options.
std::string id_of(const Branch& option, const Statement& options);

}  // namespace cbp::yarn
