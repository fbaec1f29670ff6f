// The ways of reading a target back that are compared: the library's, and the baselines.
#pragma once

#include "clients.hpp"

namespace bench {

/// The frame loop waits rather than have more reads under way. It is what Gpu::warm_up_read prepares by default.
inline constexpr std::size_t most_pending = 4;

/// In each frame, the loop makes these calls in the order of their declaration.
class Reader : public Interface {
public:
    Reader(std::string name, Scene& scene) : scene_(scene), name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    Scene& scene() const { return scene_; }
    virtual Image& target() { return scene_.target(); }

    /// Comes as late as it can before the target is written.
    virtual void give_back_target() {}
    /// Whether it takes no new read, and needs more frames to finish the last.
    virtual bool busy() const { return false; }
    /// Comes after the target was drawn, if this frame is `wanted` or not.
    virtual void record(std::uint64_t frame, bool wanted) = 0;
    virtual void submitted() {}
    /// The loop's fences have shown that the frames before `first_unfinished` are finished.
    virtual void poll(std::uint64_t /*first_unfinished*/) {}
    /// Lets go of the previous delivery, and gives the next that has arrived.
    virtual std::optional<Delivery> next() = 0;

protected:
    /// No baseline pays for turning OpenGL's rows over.
    Delivery deliver(std::uint64_t frame, Bytes rgba) const {
        return {frame, rgba_shot(scene_.size(), rgba, scene_.api().origin())};
    }

    Scene& scene_;

private:
    std::string name_;
};

/// Copies to a host buffer, waits, and copies out of it.
std::unique_ptr<Reader> make_waiting_ring(Scene& scene);
/// Copies to three host-cached buffers in turn, and copies out of one when its frame's fence has been waited for.
std::unique_ptr<Reader> make_ring(Scene& scene);
/// A ring that hands out its buffers.
std::unique_ptr<Reader> make_mapped_ring(Scene& scene);
/// Copies 8 rows at a time, on a 10 ms timer that the frame loop serves. It takes one read at a time.
std::unique_ptr<Reader> make_sliced(Scene& scene);

class LibraryReader final : public Reader {
public:
    LibraryReader(Scene& scene, const Route& route)
        : Reader(route.name, scene), client_(make_client(scene.api(), route)) {
        client_->warm_up_read(scene.target(), 0);
    }

    Library& library() { return client_->library(); }

    void record(std::uint64_t frame, bool wanted) override {
        client_->record(frame);
        if (wanted) {
            client_->read(target(), frame);
        }
    }
    void submitted() override { client_->submitted(); }
    void poll(std::uint64_t /*first_unfinished*/) override { client_->poll(); }
    std::optional<Delivery> next() override { return client_->next(); }

private:
    std::unique_ptr<Client> client_;
};

} // namespace bench
