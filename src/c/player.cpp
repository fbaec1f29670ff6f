#include "c/handles.hpp"
#include "c/mailbox.hpp"

using namespace stillframe;
using namespace stillframe::c;

namespace {

/// An event with the memory for its strings.
struct Event {
    stillframe_event with_strings() const {
        stillframe_event whole = fields;
        whole.struct_size = sizeof(whole);
        whole.code = to_c(error.code());
        whole.message = error.message();
        whole.sound = sound.data();
        return whole;
    }

    stillframe_event fields{};
    Error error{};
    std::array<char, max_sound_name_bytes + 1> sound{};
};

bool covers(const Preset& preset) {
    return !std::holds_alternative<Live>(preset.from) || !std::holds_alternative<Live>(preset.to);
}

} // namespace

struct stillframe_player {
public:
    explicit stillframe_player(const stillframe_player_options& options)
        : options_(options), events_(options.max_events, "max_events"),
          player_({.max_step = options.max_step,
                   .cover_timeout = options.cover_timeout,
                   .seed = options.seed,
                   .on_sound = [this](const SoundCue& cue) { sound(cue); }}) {
        unfinished_.reserve(Home::spare_handles);
    }

    Player& player() { return player_; }
    const Player& player() const { return player_; }
    Mailbox<Event>& events() { return events_; }

    /// `start` takes the Player and its options. A Player refuses `on_covered` for a run that never covers the screen.
    template <class Start>
    Result<std::uint64_t> play(const stillframe_play_options* options, bool covers, Start start) {
        // Counts as SoundCue::run does.
        const std::uint64_t number = runs_ + 1;
        Result<Run> run = start(player_, play_options(read_options(options, "options"), number, covers));
        if (!run) {
            return run.error();
        }
        unfinished_.emplace_back(++runs_, std::move(*run));
        return number;
    }

    const stillframe_step* tick(double seconds) {
        ++calls_;
        step_.step = player_.tick(seconds);
        return leave() ? &step_ : nullptr;
    }

    void destroy() {
        ++calls_;
        doomed_ = true;
        leave();
    }

private:
    /// A callback may destroy the player, which then lasts until the outermost call ends. Says whether it is still
    /// here.
    bool leave() {
        if (doomed_ && calls_ == 1) {
            delete this;
            return false;
        }
        --calls_;
        return true;
    }

    PlayOptions play_options(const stillframe_play_options& given, std::uint64_t run, bool covers) {
        const auto plain = [this, run](stillframe_event_type type) {
            return [=, this] { deliver({{.run = run, .type = type}}); };
        };
        const auto with_step = [this, run](stillframe_event_type type) {
            return [=, this](std::uint32_t step) { deliver({{.run = run, .type = type, .step = step}}); };
        };
        const auto with_progress = [this, run](stillframe_event_type type) {
            return [=, this](float progress) { deliver({{.run = run, .type = type, .progress = progress}}); };
        };
        const auto thresholds = need_list(given.thresholds, given.threshold_count, "thresholds");
        PlayOptions options{.reverse = given.reverse,
                            .invert = given.invert,
                            .seconds = seconds_of(given.seconds),
                            .speed = given.speed != 0 ? given.speed : 1,
                            .hold = given.hold,
                            .thresholds = {thresholds.begin(), thresholds.end()},
                            .view = given.view,
                            .on_started = plain(STILLFRAME_EVENT_STARTED),
                            .on_step = with_step(STILLFRAME_EVENT_STEP),
                            .on_threshold = with_progress(STILLFRAME_EVENT_THRESHOLD),
                            .on_hold = plain(STILLFRAME_EVENT_HOLD),
                            .on_step_done = with_step(STILLFRAME_EVENT_STEP_DONE),
                            .on_finished = [this, run](Outcome outcome) { finish(run, outcome); }};
        assign_settings(options.settings, given.settings, given.setting_count);
        if (given.report_progress) {
            options.on_progress = with_progress(STILLFRAME_EVENT_PROGRESS);
        }
        if (covers) {
            options.on_covered = plain(STILLFRAME_EVENT_COVERED);
        }
        return options;
    }

    void finish(std::uint64_t run, Outcome outcome) {
        Event event{{.run = run, .type = STILLFRAME_EVENT_FINISHED, .outcome = to_c(outcome)}};
        if (const auto found = std::ranges::find(unfinished_, run, &NumberedRun::first); found != unfinished_.end()) {
            event.error = found->second.error();
            unfinished_.erase(found);
        }
        deliver(std::move(event));
    }

    void sound(const SoundCue& cue) {
        const stillframe_event_type type =
            cue.action == SoundCue::Action::start ? STILLFRAME_EVENT_SOUND_START : STILLFRAME_EVENT_SOUND_STOP;
        Event event{{.run = cue.run, .type = type, .volume = cue.volume, .pitch = cue.pitch}};
        cue.name.copy(event.sound.data(), max_sound_name_bytes);
        deliver(std::move(event));
    }

    void deliver(Event event) {
        if (options_.on_event != nullptr) {
            const stillframe_event whole = event.with_strings();
            options_.on_event(options_.user, &whole);
        } else {
            events_.push(std::move(event));
        }
    }

    using NumberedRun = std::pair<std::uint64_t, Run>;

    stillframe_player_options options_;
    Mailbox<Event> events_;
    std::vector<NumberedRun> unfinished_;
    std::uint64_t runs_ = 0;
    OwnHome home_;
    stillframe_step step_{home_.get(), {}, false};
    int calls_ = 0;
    bool doomed_ = false;
    /// Last, since its destructor delivers events.
    Player player_;
};

stillframe_player* stillframe_player_create(const stillframe_player_options* options, stillframe_error* error) {
    return produce<stillframe_player*>(error, [&] { return new stillframe_player(read_options(options, "options")); });
}

void stillframe_player_destroy(stillframe_player* player) {
    if (player != nullptr) {
        player->destroy();
    }
}

uint64_t stillframe_player_play(stillframe_player* player, const stillframe_preset* preset,
                                const stillframe_play_options* options, stillframe_error* error) {
    return produce<uint64_t>(error, [&] {
        return need(player, "player")
            .play(options, covers(need(preset, "preset").preset),
                  [&](Player& own, PlayOptions chosen) { return own.play(preset->preset, std::move(chosen)); });
    });
}

uint64_t stillframe_player_play_sequence(stillframe_player* player, const stillframe_sequence* sequence,
                                         const stillframe_play_options* options, stillframe_error* error) {
    return produce<uint64_t>(error, [&] {
        stillframe_player& handle = need(player, "player");
        const Sequence& steps = need(sequence, "sequence").sequence;
        return handle.play(
            options, std::ranges::any_of(steps.steps, covers, &SequenceStep::preset),
            [&](Player& own, PlayOptions chosen) { return own.play_sequence(steps, std::move(chosen)); });
    });
}

uint64_t stillframe_player_play_random(stillframe_player* player, stillframe_preset* const* presets, size_t count,
                                       const stillframe_play_options* options, stillframe_error* error) {
    return produce<uint64_t>(error, [&] {
        stillframe_player& handle = need(player, "player");
        const std::vector<Preset> list = presets_of(presets, count);
        const bool any_covers = std::ranges::any_of(list, covers);
        if (any_covers && !std::ranges::all_of(list, covers)) {
            refuse(ErrorCode::invalid_argument,
                   "some of the presets cover the screen, and others are live at both ends");
        }
        return handle.play(options, any_covers,
                           [&](Player& own, PlayOptions chosen) { return own.play_random(list, std::move(chosen)); });
    });
}

uint64_t stillframe_player_change_scene(stillframe_player* player, const stillframe_preset* preset,
                                        const stillframe_play_options* options, stillframe_error* error) {
    return produce<uint64_t>(error, [&] {
        return need(player, "player").play(options, true, [&](Player& own, PlayOptions chosen) {
            return own.change_scene(need(preset, "preset").preset, std::move(chosen));
        });
    });
}

void stillframe_player_release(stillframe_player* player) {
    if (player != nullptr) {
        player->player().release();
    }
}

void stillframe_player_reverse(stillframe_player* player) {
    if (player != nullptr) {
        player->player().reverse();
    }
}

stillframe_code stillframe_player_set_speed(stillframe_player* player, double speed, stillframe_error* error) {
    return call(error, [&] { return need(player, "player").player().set_speed(speed); });
}

void stillframe_player_set_paused(stillframe_player* player, bool paused) {
    if (player != nullptr) {
        player->player().set_paused(paused);
    }
}

void stillframe_player_stop(stillframe_player* player) {
    if (player != nullptr) {
        player->player().stop();
    }
}

void stillframe_player_force_clear(stillframe_player* player) {
    if (player != nullptr) {
        player->player().force_clear();
    }
}

bool stillframe_player_playing(const stillframe_player* player) {
    return player != nullptr && player->player().playing();
}

bool stillframe_player_holding(const stillframe_player* player) {
    return player != nullptr && player->player().holding();
}

bool stillframe_player_blocks_input(const stillframe_player* player) {
    return player != nullptr && player->player().blocks_input();
}

const stillframe_step* stillframe_player_tick(stillframe_player* player, double real_seconds) {
    return produce<const stillframe_step*>(nullptr,
                                           [&] { return player != nullptr ? player->tick(real_seconds) : nullptr; });
}

bool stillframe_player_poll(stillframe_player* player, stillframe_event* event, stillframe_error* error) {
    return produce<bool>(error, [&] {
        Mailbox<Event>& events = need(player, "player").events();
        const OutStruct out(event, "event");
        const Event* oldest = events.pop();
        if (oldest != nullptr) {
            stillframe_event whole = oldest->with_strings();
            whole.lost = events.take_lost();
            out.write(whole);
        }
        return oldest != nullptr;
    });
}

stillframe_step* stillframe_step_copy(const stillframe_step* step, stillframe_error* error) {
    return produce<stillframe_step*>(error, [&] {
        const stillframe_step& original = need(step, "step");
        return original.home.make<stillframe_step>(original.step, true);
    });
}

void stillframe_step_release(stillframe_step* step) {
    if (step != nullptr && step->is_copy) {
        Home::free(step);
    }
}

bool stillframe_step_active(const stillframe_step* step) {
    return step != nullptr && !step->step.idle();
}

float stillframe_step_progress(const stillframe_step* step) {
    return step != nullptr ? step->step.progress() : 0;
}

bool stillframe_step_hides_scene(const stillframe_step* step) {
    return step != nullptr && step->step.hides_scene();
}

stillframe_still* stillframe_step_frozen(const stillframe_step* step, stillframe_error* error) {
    return produce<stillframe_still*>(error, [&] {
        Still still = need(step, "step").step.frozen();
        return hand_out(step->home, still ? Result<Still>(std::move(still))
                                          : Error::fixed(ErrorCode::empty, "the step's run has captured no frame"));
    });
}
