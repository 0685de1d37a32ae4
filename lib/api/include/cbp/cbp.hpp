// The whole C++ API of the simulator. Start with Scenario, then Simulation.
#pragma once

#include "cbp/error.hpp"
#include "cbp/event.hpp"
#include "cbp/host.hpp"
#include "cbp/scenario.hpp"
#include "cbp/simulation.hpp"
#include "cbp/testing.hpp"
#include "cbp/value.hpp"
