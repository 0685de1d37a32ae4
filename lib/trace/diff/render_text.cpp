#include <fmt/color.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "trace/diff/causes.hpp"
#include "trace/diff/render.hpp"
#include "trace/diff/wording.hpp"

namespace cbp::trace::diff {
namespace {

const fmt::text_style heading = fmt::emphasis::bold;

char mark_of(Side side) { return side == Side::left ? '-' : '+'; }
fmt::text_style style_of(Side side) {
    return fmt::fg(side == Side::left ? fmt::terminal_color::red : fmt::terminal_color::green);
}

std::string event_text(const Line& line, std::size_t focus = 0) {
    return fmt::format("{} {}", line.tick, clip(line.text, focus));
}

std::size_t first_different_byte(const Pair& pair) {
    if (!pair.left || !pair.right || pair.left->text == pair.right->text) return 0;
    return std::ranges::mismatch(pair.left->text, pair.right->text).in1 - pair.left->text.begin();
}

class Report {
public:
    Report(const Result& result, const Sides<Run>& runs, bool colour) : result_(result), runs_(runs), colour_(colour) {}

    std::string render() && {
        print(describe_verdict(result_), heading);
        if (!result_.divergence) return std::move(out_);
        print_divergence(*result_.divergence);
        for (const Side side : both_sides)
            print_causes(side, chain_of_causes(result_.divergence->events[side], runs_[side]));
        print_entities();
        return std::move(out_);
    }

private:
    void print(std::string_view line, fmt::text_style style = {}) {
        out_ += fmt::format(colour_ ? style : fmt::text_style(), "{}", line);
        out_ += '\n';
    }

    void print_heading(std::string_view line) {
        out_ += '\n';
        print(line, heading);
    }

    void print_divergence(const Divergence& divergence) {
        const std::uint64_t tick = divergence.tick();
        print_heading(
            result_.tolerance
                ? fmt::format("First difference beyond the tolerance, at tick {} (that entity's events only):", tick)
                : fmt::format("First difference, at tick {}:", tick));

        const std::size_t width = number_width(divergence);
        const auto print_context = [&](const std::vector<Line>& lines) {
            for (const Line& line : lines) print(fmt::format("    {:>{}} | {}", line.number, width, event_text(line)));
        };
        for (const Side side : both_sides) {
            const std::optional<Line>& event = divergence.events[side];
            print(event ? fmt::format("  {}:{}", result_.names[side], event->number) : "  " + result_.names[side]);
            print_context(divergence.before[side]);
            print(fmt::format("  {} {:>{}} | {}", mark_of(side), event ? std::to_string(event->number) : "", width,
                              text_of(divergence.events, side)),
                  style_of(side));
            print_context(divergence.after[side]);
        }
    }

    static std::size_t number_width(const Divergence& divergence) {
        std::uint64_t highest = 0;
        for (const Side side : both_sides) {
            if (divergence.events[side]) highest = std::max(highest, divergence.events[side]->number);
            for (const Line& line : divergence.before[side]) highest = std::max(highest, line.number);
            for (const Line& line : divergence.after[side]) highest = std::max(highest, line.number);
        }
        return std::to_string(highest).size();
    }

    static std::string text_of(const Pair& pair, Side side) {
        return pair[side] ? event_text(*pair[side], first_different_byte(pair)) : "(no more events)";
    }

    void print_causes(Side side, const Chain& chain) {
        if (chain.causes.empty() || (chain.causes.size() == 1 && chain.causes[0].path.empty())) return;
        print_heading(fmt::format("Why, in {}:", result_.names[side]));
        std::string_view link;
        for (const Cause& cause : chain.causes) {
            print(fmt::format("  {}{} {}", std::exchange(link, "caused by "), cause.tick, clip(cause.text)));
            if (cause.path.empty()) continue;
            print(fmt::format("      {}:{}: {}", cause.path, cause.line, clip(cause.excerpt)),
                  fmt::fg(fmt::terminal_color::cyan));
        }
        if (chain.cut_short) print("  ... and earlier causes");
    }

    void print_entities() {
        print_heading(describe_totals(result_));
        for (const EntitySummary& entity : result_.entities) {
            print(fmt::format("  {}: {}", clip(entity.name), describe_entity(entity, result_.names)));
            for (const Side side : both_sides) {
                if (entity.events[side] == 0 || entity.first == Pair()) continue;
                print(fmt::format("    {} {}", mark_of(side), text_of(entity.first, side)), style_of(side));
            }
        }
        const auto& counts = result_.entities_by_change;
        const std::uint64_t unlisted = std::reduce(counts.begin(), counts.end()) - result_.entities.size();
        if (unlisted > 0) print(fmt::format("  ... and {} more", unlisted));
    }

    const Result& result_;
    const Sides<Run>& runs_;
    bool colour_;
    std::string out_;
};

}  // namespace

std::string render_text(const Result& result, const Sides<Run>& runs, bool colour) {
    return Report(result, runs, colour).render();
}

}  // namespace cbp::trace::diff
