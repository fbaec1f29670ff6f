// What a host does with its graphics API. Each measurement is written once against this.
#pragma once

#include "common/failure.hpp"

#include <stillframe/gpu.hpp>
#include <stillframe/stillframe.h>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bench {

namespace sf = stillframe;
using sf::Size;
using Bytes = std::span<const std::byte>;

class Reader;
class Scene;
using Readers = std::vector<std::unique_ptr<Reader>>;

inline std::size_t rgba_bytes(Size size) {
    return std::size_t{size.width} * size.height * 4;
}

class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;
};

class Image : public Interface {
public:
    virtual Size size() const = 0;
    /// The part that the library is told to use.
    virtual void crop(std::optional<sf::Rect> rect) = 0;
    virtual sf::ImageRef ref() const = 0;
    virtual stillframe_image c_description() = 0;
};

/// What comes next for an image.
enum class Use : std::uint8_t { copying, sampling, drawing };

/// Host-cached memory for one RGBA8 picture, in the order in which the API stores its rows.
class Staging : public Interface {
public:
    virtual void copy_rows(const Image& from, std::uint32_t first, std::uint32_t count) = 0;
    /// Once the copies have finished. Valid until the next.
    virtual Bytes map() = 0;
};

class Fence : public Interface {
public:
    /// Behind the frames that were submitted.
    virtual void place() = 0;
    virtual bool pending() = 0;
};

/// Timestamps on the device.
class Clock : public Interface {
public:
    /// Forgets the earlier stamps.
    virtual void restart() = 0;
    /// Notes when all earlier commands have finished.
    virtual void stamp() = 0;
    /// The milliseconds from each stamp to the next. Waits for them.
    virtual std::vector<double> intervals_ms() = 0;
};

/// Stands in for a game's frame: one pass of arithmetic.
class Load : public Interface {
public:
    /// Later copies and loads wait for it, as a frame's last pass waits for the scene.
    virtual void record() = 0;
    /// The same in a submit of its own, ahead of the open frame.
    virtual void submit_apart() = 0;
    /// Has the next load wait for the copies and clears so far, but not for reads of their results.
    virtual void follow_writes() = 0;

    std::uint32_t rounds = 1;
};

/// Mixes two linearly filtered textures.
class Mix : public Interface {
public:
    virtual void record(float progress) = 0;
};

enum class Queues : std::uint8_t {
    as_found,
    one,
    two, ///< A device without a transfer queue lends its graphics queue in that role.
};

/// One way of using the library. The default is what a host gets without asking.
struct Route {
    std::string name = "stillframe";
    bool through_c = false;
    sf::ReadPath path = sf::ReadPath::automatic;
    std::uint64_t memory_cap = 0;
    Queues queues = Queues::as_found;
    bool baseline_only = false;
    /// The library's calls of the graphics API go to `api_calls`.
    bool counted = false;

    sf::Output output = sf::Output::automatic;
    /// Takes the rows in the order in which the API stores them, as the baselines do.
    bool as_stored = false;
    bool half_size = false;
};

/// The library, attached through its C++ API.
class Library : public Interface {
public:
    virtual sf::Gpu& gpu() = 0;
    /// For the open frame.
    virtual sf::Work& record(const sf::Frame& frame) = 0;
    virtual void submitted() = 0;
};

struct Device {
    std::string api;
    std::string name;
    bool software = false;
    /// Such as whether there is a transfer queue.
    std::string detail;
};

/// A device with two frames in flight. Commands go to the open frame, between `begin` and `submit`.
class Api : public Interface {
public:
    virtual const Device& device() const = 0;
    /// Which row of a picture the API's own hosts store first.
    virtual sf::Origin origin() const = 0;

    /// Waits for the frame before the last.
    virtual void begin() = 0;
    virtual void submit() = 0;
    /// For the whole device.
    virtual void wait() noexcept = 0;
    /// Throws if the driver has noted a misuse.
    virtual void check() {}

    void run(const std::function<void()>& commands) {
        begin();
        commands();
        submit();
        wait();
    }

    /// Outside a frame. `pixels`, if any, are RGBA8 from the top, and leave it ready for copying.
    virtual std::unique_ptr<Image> make_image(Size size, sf::Format format, Bytes pixels) = 0;
    std::unique_ptr<Image> make_target(Size size) { return make_image(size, sf::Format::rgba8, {}); }
    virtual std::unique_ptr<Staging> make_staging(Size size) = 0;
    virtual std::unique_ptr<Fence> make_fence() = 0;
    virtual std::unique_ptr<Clock> make_clock(std::uint32_t stamps) = 0;
    virtual std::unique_ptr<Load> make_load() = 0;
    virtual std::unique_ptr<Mix> make_mix(const Image& from, const Image& to, const Image& target) = 0;
    /// Copies to the host, and waits.
    virtual std::unique_ptr<Reader> make_blocking(Scene& scene) = 0;
    /// Other people's libraries.
    virtual void add_peers(Scene& /*scene*/, Readers& /*readers*/) {}

    /// Fills `to` from the part of `from` whose top left is at `x` and `y`.
    virtual void copy(const Image& from, std::uint32_t x, std::uint32_t y, Image& to, Use next) = 0;
    virtual void clear(Image& image) = 0;
    virtual void prepare(Image& image, Use next) = 0;
    /// Keeps later commands from starting before the earlier ones have finished.
    virtual void hold_back() = 0;

    /// Those worth comparing, the default first.
    virtual std::vector<Route> routes() const = 0;
    virtual std::unique_ptr<Library> attach(const Route& route) = 0;
    virtual stillframe_gpu* attach_c(const stillframe_gpu_options& options, stillframe_error& error) = 0;
    virtual stillframe_work* record_c(stillframe_gpu* gpu, const stillframe_frame& frame, stillframe_error& error) = 0;
    virtual stillframe_code submitted_c(stillframe_work* work, stillframe_error& error) = 0;
};

std::unique_ptr<Api> open_opengl();

} // namespace bench
