#include "../../plain_threads.hpp"
