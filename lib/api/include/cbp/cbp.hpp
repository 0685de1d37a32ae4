// The whole C++ API of the simulator. Start with Scenario, then Simulation.
#pragma once

#include "cbp/error.hpp"
#include "cbp/host.hpp"
#include "cbp/scenario.hpp"
#include "cbp/simulation.hpp"
#include "cbp/value.hpp"
