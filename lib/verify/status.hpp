#pragma once

namespace cbp::verify {

// The exit status of every command.
enum class Status { passed = 0, failed = 1, bad_input = 2, stopped = 3, no_verdict = 4 };

}  // namespace cbp::verify
