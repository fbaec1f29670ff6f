// The calls that are timed through both the C++ API and the C one.
#pragma once

#include "scene.hpp"

#include <stillframe/saver.hpp>

namespace bench {

struct Delivery {
    std::uint64_t frame = 0;
    Shot shot{};
    /// Why there are no pixels.
    const char* failure = nullptr;
    std::uint64_t tag = 0;
};

/// Reads go as its route says. A refused read is a delivery that failed; other failures throw.
class Client : public Interface {
public:
    /// For a transition from the frozen frame.
    virtual void warm_up(const char* effect, Image& screen) = 0;
    /// For `count` reads at once, or one in every frame if that is 0.
    virtual void warm_up_read(Image& source, std::uint32_t count) = 0;

    /// Starts the Work of the open frame, which the next three calls go to.
    virtual void record(std::optional<std::uint64_t> frame) = 0;
    virtual void blend(const char* effect, float progress, Image& from, Image& to, Image& target) = 0;
    virtual void read(Image& source, std::uint64_t tag) = 0;
    virtual void save(Image& source, const std::string& path, bool sixteen_bit) = 0;
    virtual void submitted() = 0;

    virtual void poll() = 0;
    /// Waits for reads and for files.
    virtual void drain() = 0;
    /// Lets go of the previous delivery, and gives the next that has arrived.
    virtual std::optional<Delivery> next() = 0;

    /// For what is only timed through C++. These throw for a client of the C API.
    virtual Library& library() = 0;
    virtual sf::Work& work() = 0;
};

std::unique_ptr<Client> make_client(Api& api, const Route& route);

/// Reads `source` in a frame of its own, and waits.
sf::Pixels read_now(Api& api, Library& library, const sf::Source& source, sf::ReadRequest request = {});

} // namespace bench
