#include "base/maths.hpp"

#include <sleef.h>

#include <numbers>

// SLEEF's `cinz_` functions give the same bits on every CPU; the C library's do not.
namespace cbp::maths {

double sin(double degrees) { return Sleef_cinz_sinpid1_u05purec(std::fmod(degrees, 360) / 180); }
double cos(double degrees) { return Sleef_cinz_cospid1_u05purec(std::fmod(degrees, 360) / 180); }

// Adding zero turns -0 into 0: this is the one function that could tell them apart.
double atan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y + 0.0, x + 0.0) / std::numbers::pi * 180; }

double pow(double base, double exponent) { return Sleef_cinz_powd1_u10purec(base, exponent); }
double exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double log(double x) { return Sleef_cinz_logd1_u10purec(x); }

}  // namespace cbp::maths
