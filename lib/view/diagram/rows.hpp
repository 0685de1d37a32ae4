// Arranges things that stand in rows, so that the links between neighbouring rows are short and seldom cross.
#pragma once

#include <utility>
#include <vector>

namespace cbp::view {

class Rows {
public:
    struct Item {
        int row = 0;
        double width = 0;
        double height = 0;
        bool is_bend = false;
        double x = 0;  // of its middle
    };
    // Where a link is fastened: `offset` is from the item's middle.
    struct End {
        int item = 0;
        double offset = 0;
    };

    explicit Rows(int count) : rows_(count) {}

    // A bend is a point on a line, which has one link above and one below at most.
    int add(int row, double width, double height, bool is_bend);
    void link(End upper, End lower);
    // Gives each item its x, the leftmost edge being 0.
    void arrange();

    Item& operator[](int item) { return items_[item]; }
    // From left to right.
    const std::vector<int>& row(int number) const { return rows_[number]; }
    int count() const { return static_cast<int>(rows_.size()); }

private:
    struct Tie {
        int other = 0;
        double shift = 0;  // where the link is straight, this item's x less the other's
    };

    double pull(int item, bool from_above, bool from_below) const;
    void place(const std::vector<int>& row, std::vector<double> wanted);
    void sweep(bool downwards, bool reorders);
    std::pair<double, double> room_of(int item) const;
    void straighten(int first);

    std::vector<Item> items_;
    std::vector<std::vector<Tie>> above_, below_;
    std::vector<std::vector<int>> rows_;
};

// The places nearest to those wanted that keep their order, each at least its `gaps` item after the one before.
std::vector<double> spread(std::vector<double> wanted, const std::vector<double>& gaps);

}  // namespace cbp::view
