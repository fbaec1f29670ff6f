#pragma once

#include "glue/legs.hpp"
#include "glue/orders.hpp"

namespace stillframe::unreal {

/// The pins of a waiting node. It gets `completed` or `cancelled` exactly once, and `covered` at most once before that.
enum class Pin : std::uint8_t { covered, completed, cancelled };

using Waiter = Callback<void(Pin)>;

enum class Event : std::uint8_t {
    started,
    step_changed, ///< With the index of a sequence's entry.
    progress,     ///< With the eased progress.
    threshold,    ///< With the threshold.
    covered,
    hold_started,
    completed,
    sequence_completed, ///< After `completed`.
    cancelled,
};

struct Programme {
    enum class Kind : std::uint8_t {
        single,
        random, ///< One of the legs, varied as the first is.
        sequence,
        level, ///< Covers, opens `level`, and reveals it once it has loaded. It is completed when the travel starts.
    };

    Kind kind = Kind::single;
    std::vector<Leg> legs{};
    std::uint32_t loops = 1;
    double speed = 1;
    bool hold = false;
    std::string level{};
};

/// What the Director needs of the engine.
class Stagehand : public render::Resource {
public:
    virtual void announce(Event event, float value) = 0;
    virtual void report(const Error& error) = 0;
    virtual void open_level(const std::string& level) = 0;
    virtual void start_sound(const Props& props, float volume, float pitch) = 0;
    virtual void stop_sound() = 0;
    /// Gives the leg's material a render target that holds the preset's colour, and returns the order that will fill
    /// it. Null if there is nothing to capture.
    virtual std::shared_ptr<CaptureOrder> order_material_frame(const Leg& leg) = 0;
};

/// What a material is told.
struct MaterialState {
    const Props* props = nullptr; ///< Null if none is on screen.
    float progress = 0;
    bool inverted = false;
};

/// The plugin's game thread: it works the Player for Blueprint nodes. No call blocks.
/// Waiters and events fire inside `tick` or `close`, never in the call that starts something, and may call back.
class Director {
public:
    /// Names a run or a capture. Never 0.
    using Ticket = std::uint64_t;

    /// `stagehand` outlives it.
    explicit Director(Stagehand& stagehand);
    Director(const Director&) = delete;
    Director& operator=(const Director&) = delete;
    ~Director() { close(); }

    /// If it is refused, what is playing goes on, the cause is reported, and the waiter is cancelled.
    Ticket play(Result<Programme> programme, Waiter waiter = {});
    /// It is cancelled if no frame comes within a second of ticks.
    Ticket capture(Result<std::shared_ptr<CaptureOrder>> order, Waiter waiter);
    /// Does nothing if that has ended.
    void cancel(Ticket ticket);

    void stop() { player_.stop(); }
    /// Also removes what a finished run left on screen, and cancels captures.
    void force_clear();
    void reverse();
    void release_hold();
    void set_speed(double speed);
    /// They stay, and apply from the next run on.
    void add_threshold(float threshold);
    void clear_thresholds() { thresholds_.clear(); }

    /// Cancels whatever has yet to capture the world that is going.
    void world_ends();
    /// A level has loaded, or has failed to.
    void travel_ends();
    /// Cancels everything, and refuses all that follows.
    void close();

    Packet tick(double real_seconds, bool paused);

    /// Whether `tick` would do nothing.
    bool idle() const { return runs_ == 0 && step_.idle() && captures_.empty() && refused_.empty(); }
    bool playing() const { return player_.playing(); }
    bool holding() const { return player_.holding(); }
    /// Not while a pause stops the run, since it may take input to end the pause.
    bool blocks_input() const;
    float progress() const { return progress_; }
    /// The entry of the sequence that is playing, or -1.
    std::int32_t sequence_step() const;
    MaterialState material() const;

private:
    struct Show;
    using SharedShow = std::shared_ptr<Show>;

    struct Capturing {
        Ticket ticket;
        std::shared_ptr<CaptureOrder> order;
        Waiter waiter;
        double waited = 0;
    };

    void refuse(const Error& cause, Waiter waiter);
    void bind_legs(Programme& programme);
    PlayOptions options_for(const SharedShow& show);
    Result<Run> start(const SharedShow& show);
    void on_covered(Show& show);
    void on_finished(Show& show, Outcome outcome);
    void on_sound(const SoundCue& cue);
    void follow(const Step& step);
    void cancel_captures();
    void settle_captures(double seconds);
    Show* current() const;

    Stagehand& stagehand_;
    Ticket tickets_ = 0;
    std::uint64_t bindings_ = 0;
    std::vector<float> thresholds_;
    std::vector<Waiter> refused_;
    std::list<Capturing> captures_;
    /// Runs whose ending has not been announced.
    std::size_t runs_ = 0;
    bool closed_ = false;
    bool paused_ = false;

    /// The latest run, and the one whose picture is on screen.
    std::weak_ptr<Show> latest_;
    SharedShow shown_;
    Step step_;
    float progress_ = 0;
    std::shared_ptr<CaptureOrder> material_frame_;

    Player player_;
};

} // namespace stillframe::unreal
