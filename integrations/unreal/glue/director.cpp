#include "glue/director.hpp"

#include "base/text.hpp"
#include "play/run_link.hpp"
#include "render/access.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace stillframe::unreal {

using Kind = Programme::Kind;

/// One run, and the node that waits for it.
struct Director::Show {
    void end_waiting(Pin pin) { std::exchange(waiter, {})(pin); }

    Ticket ticket = 0;
    Programme programme;
    Waiter waiter;
    Run run;
    /// The player's count, in which a level's reveal is a second step.
    std::uint32_t step = 0;
    /// The leg of its latest picture, and that picture's progress.
    std::size_t leg = 0;
    float progress = 0;
    bool drawn = false;
    bool travelling = false;
};

Director::Director(Stagehand& stagehand)
    : stagehand_(stagehand), player_({.on_sound = [this](const SoundCue& cue) { on_sound(cue); }}) {}

Director::Show* Director::current() const {
    return player_.playing() ? latest_.lock().get() : nullptr;
}

void Director::refuse(const Error& cause, Waiter waiter) {
    stagehand_.report(cause);
    if (closed_) {
        waiter(Pin::cancelled); // No tick will come.
    } else {
        refused_.push_back(std::move(waiter));
    }
}

/// Gives each leg an effect object of its own, by which a Step tells which leg it shows.
void Director::bind_legs(Programme& programme) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    for (std::size_t i = 0; i < programme.legs.size(); ++i) {
        Leg& leg = programme.legs[i];
        Preset& preset = leg.step.preset;
        if (preset.effect) {
            auto effect = std::make_shared<BoundEffect>(BoundEffect{*preset.effect, leg.textures});
            effect->hash ^= effect->textures.empty() ? 0 : ++bindings_ * golden_ratio;
            preset.effect = std::move(effect);
        }
        preset.sound.name = leg.has_sound ? base::to_text(i) : "";
        leg.layer = leg.by_material ? Layer::scene : leg.layer;
    }
}

PlayOptions Director::options_for(const SharedShow& show) {
    const Programme& programme = show->programme;
    PlayOptions options{.speed = programme.speed, .hold = programme.hold, .thresholds = thresholds_};
    if (programme.kind != Kind::sequence) {
        const SequenceStep& variation = programme.legs.front().step;
        options.reverse = variation.reverse;
        options.invert = variation.invert;
        options.seconds = variation.seconds;
    }
    options.on_started = [this] { stagehand_.announce(Event::started, 0); };
    options.on_step = [this, show](std::uint32_t step) {
        show->step = step;
        if (show->programme.kind == Kind::sequence) {
            show->leg = step;
            stagehand_.announce(Event::step_changed, static_cast<float>(step));
        }
    };
    options.on_progress = [this, show](float eased) {
        progress_ = show->progress = eased;
        stagehand_.announce(Event::progress, eased);
    };
    // A leg of no length may end before any Step has shown it.
    options.on_step_done = [this, show](std::uint32_t /*step*/) { shown_ = show; };
    options.on_threshold = [this](float threshold) { stagehand_.announce(Event::threshold, threshold); };
    options.on_covered = [this, show] { on_covered(*show); };
    options.on_hold = [this] { stagehand_.announce(Event::hold_started, 0); };
    options.on_finished = [this, show](Outcome outcome) { on_finished(*show, outcome); };
    return options;
}

Result<Run> Director::start(const SharedShow& show) {
    const Programme& programme = show->programme;
    if (closed_) {
        return Error::fixed(ErrorCode::closed, "the game instance is shutting down");
    }
    if (programme.legs.empty()) {
        return Error::fixed(ErrorCode::empty, "there is no preset to play");
    }
    Sequence sequence{.loops = programme.loops};
    std::vector<Preset> choice;
    for (const Leg& leg : programme.legs) {
        sequence.steps.push_back(leg.step);
        choice.push_back(leg.step.preset);
    }
    switch (programme.kind) {
    case Kind::sequence: return player_.play_sequence(sequence, options_for(show));
    case Kind::random: return player_.play_random(choice, options_for(show));
    case Kind::level: return player_.change_scene(choice.front(), options_for(show));
    default: return player_.play(choice.front(), options_for(show));
    }
}

Director::Ticket Director::play(Result<Programme> programme, Waiter waiter) {
    const auto show = std::make_shared<Show>();
    show->ticket = ++tickets_;
    show->programme = std::move(*programme);
    bind_legs(show->programme);
    if (const auto run = programme ? start(show) : programme.error()) {
        show->run = *run;
        show->waiter = std::move(waiter);
        latest_ = show;
        ++runs_;
    } else {
        refuse(run.error(), std::move(waiter));
    }
    return show->ticket;
}

Director::Ticket Director::capture(Result<std::shared_ptr<CaptureOrder>> order, Waiter waiter) {
    const Ticket ticket = ++tickets_;
    if (closed_) {
        refuse(Error::fixed(ErrorCode::closed, "the game instance is shutting down"), std::move(waiter));
    } else if (!order) {
        refuse(order.error(), std::move(waiter));
    } else {
        captures_.push_back({ticket, std::move(*order), std::move(waiter)});
    }
    return ticket;
}

void Director::cancel(Ticket ticket) {
    if (const Show* show = current(); show != nullptr && show->ticket == ticket) {
        stop();
    }
    for (const Capturing& capturing : captures_) {
        if (capturing.ticket == ticket) {
            capturing.order->end(Outcome::cancelled);
        }
    }
}

void Director::on_covered(Show& show) {
    stagehand_.announce(Event::covered, 0);
    if (!show.run.outcome()) {
        show.waiter(Pin::covered);
    }
    // Either of those may have stopped the run.
    if (show.programme.kind == Kind::level && !show.run.outcome()) {
        show.travelling = true;
        stagehand_.open_level(show.programme.level);
        // Most callers go with their level, so they could not hear of the reveal.
        show.end_waiting(Pin::completed);
    }
}

void Director::on_finished(Show& show, Outcome outcome) {
    --runs_;
    if (outcome == Outcome::failed || outcome == Outcome::device_lost) {
        stagehand_.report(show.run.error());
    }
    const bool done = outcome == Outcome::done;
    stagehand_.announce(done ? Event::completed : Event::cancelled, 0);
    if (done && show.programme.kind == Kind::sequence) {
        stagehand_.announce(Event::sequence_completed, 0);
    }
    // A level's run that is still waited for was turned back before it travelled.
    show.end_waiting(done && show.programme.kind != Kind::level ? Pin::completed : Pin::cancelled);
}

void Director::on_sound(const SoundCue& cue) {
    const Show* show = current();
    if (cue.action == SoundCue::Action::stop) {
        stagehand_.stop_sound();
    } else if (show != nullptr) {
        std::size_t leg = 0;
        std::from_chars(cue.name.data(), cue.name.data() + cue.name.size(), leg);
        stagehand_.start_sound(*show->programme.legs[leg].props, cue.volume, cue.pitch);
    }
}

void Director::reverse() {
    // Once the travel has started, only the new level ends the hold.
    if (const Show* show = current(); show != nullptr && !show->travelling) {
        player_.reverse();
    }
}

void Director::release_hold() {
    if (const Show* show = current(); show != nullptr && show->programme.kind != Kind::level) {
        player_.release();
    }
}

void Director::travel_ends() {
    if (Show* show = current(); show != nullptr && std::exchange(show->travelling, false)) {
        player_.release();
    }
}

void Director::set_speed(double speed) {
    if (const Status set = player_.set_speed(speed); !set) {
        stagehand_.report(set.error());
    }
}

void Director::add_threshold(float threshold) {
    if (thresholds_.size() == max_thresholds) {
        stagehand_.report(
            base::make_error(ErrorCode::too_large, "there may be at most ", max_thresholds, " thresholds"));
    } else {
        thresholds_.push_back(threshold > 0 ? std::min(threshold, 1.0F) : 0);
    }
}

void Director::cancel_captures() {
    for (const Capturing& capturing : captures_) {
        capturing.order->end(Outcome::cancelled);
    }
}

void Director::force_clear() {
    player_.force_clear();
    cancel_captures();
    follow({});
    progress_ = 0;
}

void Director::world_ends() {
    cancel_captures();
    const Show* show = current();
    if (show == nullptr) {
        return;
    }
    const auto& link = render::Access::run(step_);
    if (show->drawn ? link && link->capture().state == play::CaptureState::pending
                    : show->programme.legs.front().captures()) {
        stop();
    }
}

void Director::close() {
    if (!std::exchange(closed_, true)) {
        force_clear();
        tick(0, false);
    }
}

/// Notes which leg `step` shows, and orders the frame that a material needs.
void Director::follow(const Step& step) {
    const auto& link = render::Access::run(step);
    const bool is_new = link != render::Access::run(step_);
    step_ = step;
    // Once the run has moved on, a late capture would replace the picture in the middle of the effect.
    // It is not cancelled, since a render thread that lags may have yet to reach the packets that have it.
    if (is_new || render::Access::request(step) == 0) {
        material_frame_ = nullptr;
    }
    if (!link) {
        shown_ = nullptr;
        return;
    }
    // The picture that a leg leaves behind has no effect, and stays with that leg.
    const SharedShow show = latest_.lock();
    for (std::size_t i = 0; show && i < show->programme.legs.size(); ++i) {
        const Leg& leg = show->programme.legs[i];
        if (leg.step.preset.effect != link->look().arguments.effect) {
            continue;
        }
        shown_ = show;
        show->leg = i;
        show->drawn = true;
        progress_ = show->progress = step.progress();
        const bool reveals = show->programme.kind == Kind::level && show->step > 0;
        if (is_new && leg.by_material && leg.captures() && !reveals) {
            material_frame_ = stagehand_.order_material_frame(leg);
        }
    }
}

void Director::settle_captures(double seconds) {
    const double counted = seconds > 0 ? std::min(seconds, PlayerOptions{}.max_step) : 0;
    std::list<Capturing> ended;
    for (auto next = captures_.begin(); next != captures_.end();) {
        const auto capturing = next++;
        capturing->waited += counted;
        if (capturing->waited >= PlayerOptions{}.cover_timeout) {
            capturing->order->end(Outcome::cancelled);
        }
        if (capturing->order->outcome()) {
            ended.splice(ended.end(), captures_, capturing);
        }
    }
    for (Capturing& capturing : ended) {
        const auto outcome = capturing.order->outcome();
        if (outcome == Outcome::failed) {
            stagehand_.report(capturing.order->error());
        }
        capturing.waiter(outcome == Outcome::done ? Pin::completed : Pin::cancelled);
    }
}

Packet Director::tick(double real_seconds, bool paused) {
    for (Waiter& waiter : std::exchange(refused_, {})) {
        waiter(Pin::cancelled);
    }
    settle_captures(real_seconds);
    paused_ = paused;
    player_.set_paused(paused);
    follow(player_.tick(real_seconds));

    Packet packet{.step = step_, .material_frame = material_frame_};
    if (shown_) {
        const Leg& leg = shown_->programme.legs[shown_->leg];
        packet.layer = leg.layer;
        packet.by_material = leg.by_material;
    }
    for (const Capturing& capturing : captures_) {
        packet.captures.push_back(capturing.order);
    }
    return packet;
}

bool Director::blocks_input() const {
    const Show* show = current();
    return show != nullptr && player_.blocks_input() &&
           (!paused_ || show->programme.legs[show->leg].step.preset.runs_while_paused);
}

std::int32_t Director::sequence_step() const {
    const Show* show = current();
    return show != nullptr && show->programme.kind == Kind::sequence ? static_cast<std::int32_t>(show->step) : -1;
}

MaterialState Director::material() const {
    if (!shown_ || !shown_->programme.legs[shown_->leg].by_material) {
        return {};
    }
    const Programme& programme = shown_->programme;
    const Leg& leg = programme.legs[shown_->leg];
    const bool asked = (programme.kind == Kind::sequence ? leg : programme.legs.front()).step.invert;
    const bool inverted = asked != (programme.kind == Kind::level && shown_->step > 0);
    // A material that cannot swap its ends reaches them by running backwards.
    const bool backwards = inverted && !leg.material_inverts;
    return {leg.props.get(), backwards ? 1 - shown_->progress : shown_->progress, inverted && !backwards};
}

} // namespace stillframe::unreal
