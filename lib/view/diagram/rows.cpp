#include "view/diagram/rows.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace cbp::view {
namespace {

constexpr double item_gap = 14;
constexpr int ordering_sweeps = 9;
constexpr int placing_sweeps = 24;

}  // namespace

// Less the gaps, this is isotonic regression: neighbours that are out of order pool, and share their mean.
std::vector<double> spread(std::vector<double> wanted, const std::vector<double>& gaps) {
    struct Pool {
        double sum;
        std::size_t size;
        double mean() const { return sum / static_cast<double>(size); }
    };
    std::vector<Pool> pools;
    double taken = 0;
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        taken += gaps[at];
        Pool pool{wanted[at] - taken, 1};
        for (; !pools.empty() && pools.back().mean() > pool.mean(); pools.pop_back())
            pool = {pool.sum + pools.back().sum, pool.size + pools.back().size};
        pools.push_back(pool);
    }
    std::size_t at = 0;
    taken = 0;
    for (const Pool& pool : pools) {
        for (const std::size_t end = at + pool.size; at < end; ++at) {
            taken += gaps[at];
            wanted[at] = pool.mean() + taken;
        }
    }
    return wanted;
}

int Rows::add(int row, double width, double height, bool is_bend) {
    const auto item = static_cast<int>(items_.size());
    items_.push_back({row, width, height, is_bend});
    above_.emplace_back();
    below_.emplace_back();
    rows_[row].push_back(item);
    return item;
}

void Rows::link(End upper, End lower) {
    below_[upper.item].push_back({lower.item, lower.offset - upper.offset});
    above_[lower.item].push_back({upper.item, upper.offset - lower.offset});
}

// Where its links would have it be.
double Rows::pull(int item, bool from_above, bool from_below) const {
    double sum = 0;
    double count = 0;
    const auto take = [&](const std::vector<Tie>& ties) {
        for (const Tie& tie : ties) sum += items_[tie.other].x + tie.shift;
        count += static_cast<double>(ties.size());
    };
    if (from_above) take(above_[item]);
    if (from_below) take(below_[item]);
    return count == 0 ? items_[item].x : sum / count;
}

void Rows::place(const std::vector<int>& row, std::vector<double> wanted) {
    std::vector<double> gaps(row.size());
    for (std::size_t at = 1; at < row.size(); ++at)
        gaps[at] = (items_[row[at - 1]].width + items_[row[at]].width) / 2 + item_gap;
    wanted = spread(std::move(wanted), gaps);
    for (std::size_t at = 0; at < row.size(); ++at) items_[row[at]].x = wanted[at];
}

void Rows::sweep(bool downwards, bool reorders) {
    for (int step = 0; step < count(); ++step) {
        std::vector<int>& row = rows_[downwards ? step : count() - 1 - step];
        std::vector<std::tuple<double, double, int>> pulls;
        pulls.reserve(row.size());
        for (const int item : row)
            pulls.emplace_back(pull(item, downwards || !reorders, !downwards || !reorders), items_[item].x, item);
        if (reorders) std::ranges::sort(pulls);
        std::vector<double> wanted(row.size());
        for (std::size_t at = 0; at < row.size(); ++at) std::tie(wanted[at], std::ignore, row[at]) = pulls[at];
        place(row, std::move(wanted));
    }
}

// The least and the greatest x that its neighbours leave it.
std::pair<double, double> Rows::room_of(int item) const {
    const std::vector<int>& row = rows_[items_[item].row];
    const auto at = std::ranges::find(row, item);
    const auto distance = [&](int other) { return (items_[other].width + items_[item].width) / 2 + item_gap; };
    constexpr double far = std::numeric_limits<double>::max();
    return {at == row.begin() ? -far : items_[at[-1]].x + distance(at[-1]),
            at + 1 == row.end() ? far : items_[at[1]].x - distance(at[1])};
}

// Puts a line's bends one under another, in stretches as long as there is room for.
void Rows::straighten(int first) {
    std::vector<int> line{first};
    while (!below_[line.back()].empty() && items_[below_[line.back()][0].other].is_bend)
        line.push_back(below_[line.back()][0].other);
    for (std::size_t start = 0, end = 0; start < line.size(); start = end) {
        auto [least, most] = room_of(line[start]);
        double sum = items_[line[start]].x;
        for (end = start + 1; end < line.size(); ++end) {
            const auto [low, high] = room_of(line[end]);
            if (low > most || high < least) break;
            least = std::max(least, low);
            most = std::min(most, high);
            sum += items_[line[end]].x;
        }
        const double x = std::max(least, std::min(most, sum / static_cast<double>(end - start)));
        for (std::size_t at = start; at < end; ++at) items_[line[at]].x = x;
    }
}

void Rows::arrange() {
    for (const std::vector<int>& row : rows_) place(row, std::vector<double>(row.size()));
    for (int pass = 0; pass < ordering_sweeps; ++pass) sweep(pass % 2 == 0, true);
    for (int pass = 0; pass < placing_sweeps; ++pass) sweep(pass % 2 != 0, false);
    for (int item = 0; item < static_cast<int>(items_.size()); ++item) {
        if (items_[item].is_bend && (above_[item].empty() || !items_[above_[item][0].other].is_bend)) straighten(item);
    }
    double left = std::numeric_limits<double>::max();
    for (const Item& item : items_) left = std::min(left, item.x - item.width / 2);
    for (Item& item : items_) item.x -= left;
}

}  // namespace cbp::view
