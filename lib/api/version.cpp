#include "cbp/value.hpp"

namespace cbp {

const char* version() { return CBP_VERSION; }

}  // namespace cbp
