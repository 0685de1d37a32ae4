// Games often flush tiny numbers to zero, and some change the rounding. Either would change our results.
#pragma once

#include <cfenv>

namespace cbp {

// This thread has IEEE 754's default mode while it lives, and the caller's own afterwards.
class DefaultFloatMode {
public:
    DefaultFloatMode() {
        std::fegetenv(&callers_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultFloatMode(const DefaultFloatMode&) = delete;
    DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
    ~DefaultFloatMode() { std::fesetenv(&callers_); }

private:
    std::fenv_t callers_{};
};

}  // namespace cbp
