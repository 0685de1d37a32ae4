// The language's `vec`, with the same order of operations.
#pragma once

#include <cmath>

#include "common.hpp"

struct Vec {
    double x = 0, y = 0, z = 0;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(Vec v, double k) { return {v.x * k, v.y * k, v.z * k}; }
inline Vec operator/(Vec v, double k) { return {v.x / k, v.y / k, v.z / k}; }
inline Vec& operator+=(Vec& a, Vec b) { return a = a + b; }
inline double length_squared(Vec v) { return v.x * v.x + v.y * v.y + v.z * v.z; }
inline double length(Vec v) { return std::sqrt(length_squared(v)); }

inline Vec normalize(Vec v) {
    const double size = length(v);
    return size == 0 ? Vec{} : v / size;
}

// A braced list is evaluated left to right, so x is drawn before z.
inline Vec random_on_ground(Rng& rng, double low, double high) {
    return {rng.random(low, high), 0, rng.random(low, high)};
}
