// Arithmetic that gives the same bits on every machine. Angles are in degrees.
#pragma once

#include <cmath>

namespace cbp {

struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 v, double k) { return {v.x * k, v.y * k, v.z * k}; }
inline double length_squared(Vec3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

namespace maths {

// Exact at multiples of 90.
double sin(double degrees);
double cos(double degrees);
double atan2(double y, double x);

double pow(double base, double exponent);
double exp(double x);
double log(double x);

// Takes the sign of the divisor.
inline double modulo(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// The margin keeps a rounding error in `seconds` from costing a whole tick.
constexpr double wait_margin = 1e-9;
inline double ticks_to_wait(double seconds, double rate) { return std::ceil(seconds * rate - wait_margin); }

}  // namespace maths
}  // namespace cbp
