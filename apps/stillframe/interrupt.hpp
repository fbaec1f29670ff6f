// Lets Ctrl-C unwind the stack, so that no half-written file stays behind.
#pragma once

namespace cli {

/// From now on the first SIGINT or SIGTERM is only noted. A second one ends the process.
void catch_interrupts();

void throw_if_interrupted();

/// Ends the process by the signal that was noted, if any, so that a calling script stops too.
void raise_caught_interrupt();

} // namespace cli
