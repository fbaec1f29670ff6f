// libplacebo as a baseline. It lives in a module beside the program, so that the program runs without it.
#pragma once

#include "readers.hpp"

namespace bench {

struct Peer {
    const char* (*version)();
    /// For host::DeviceOptions.
    void (*adjust_device)(VkPhysicalDevice, VkDeviceCreateInfo&);
    /// Adds a reader for each of its modes.
    void (*add_readers)(Scene&, Readers&);
};

} // namespace bench

/// What the module exports.
extern "C" const bench::Peer stillframe_bench_peer;
