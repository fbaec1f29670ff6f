// What the survey times.
#include "survey.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/recorder.hpp>

#include <cstring>
#include <format>
#include <random>

namespace bench {
namespace {

constexpr Size small_read{8, 8};

bool shows(const Station& at, const sf::Source& source, std::uint64_t picture) {
    const sf::Origin origin = at.api.origin();
    const sf::Pixels pixels =
        read_now(at.api, at.client.library(), source, {.flip = origin == sf::Origin::bottom_left});
    return at.scene.shows_at_spots({pixels.view(), origin}, picture);
}

// ---- setup ----

Samples attach(const Station& at) {
    return at.repeat([&] {
        std::unique_ptr<Client> client;
        return at.time([&] { client = make_client(at.api, at.route); });
    });
}

Samples warm_up(const Station& at, bool for_reads) {
    return at.repeat([&] {
        const auto client = make_client(at.api, at.route);
        return at.time([&] {
            if (for_reads) {
                client->warm_up_read(at.scene.target(), 1);
            } else {
                client->warm_up("shatter", at.scene.target());
            }
        });
    });
}

enum class Stage : std::uint8_t { compile, warm_up, first_draw, second_draw };

/// A driver that compiles only when it must draw leaves the cost to the first frame, whatever was warmed up.
Samples new_effect(const Station& at, Stage timed) {
    const sf::ImageRef screen = at.scene.target().ref();
    Library& library = at.client.library();
    return at.repeat([&] {
        // A number that no shader cache has seen.
        const std::string source = std::format(R"(vec4 transition(vec2 uv) {{
            vec2 bent = uv + 0.05 * sin(uv.yx * 20.{} + progress * 6.0);
            return mix(getFromColor(bent), getToColor(bent), smoothstep(0.0, 1.0, 2.0 * progress - length(uv - 0.5)));
        }})",
                                               std::random_device()() % 900'000 + 100'000);
        sf::Preset preset{.from = sf::Frozen{}, .to = sf::Live{}};
        double ms = at.time([&] { preset.effect = host::require(sf::compile_effect("wobble", source)); });
        if (timed == Stage::compile) {
            return ms;
        }
        ms = at.time([&] { host::require(library.gpu().warm_up(preset, screen)); });
        if (timed == Stage::warm_up) {
            return ms;
        }
        sf::Player player;
        host::require(player.play(preset));
        // Until progress leaves 0, the library draws that end without the effect.
        for (int draws = timed == Stage::first_draw ? 1 : 2; draws > 0;) {
            const sf::Step step = player.tick(0.05);
            ms = at.time([&] { at.frame([&] { host::require(at.client.work().draw(step, screen)); }); });
            draws -= step.progress() > 0 ? 1 : 0;
        }
        return ms;
    });
}

// ---- stills ----

Samples take_still(const Station& at, const sf::FreezeOptions& options) {
    sf::Still still;
    const auto trial = [&] {
        still = {};
        at.client.poll();
        return at.time([&] {
            at.frame([&] { still = host::require(at.client.work().freeze(at.scene.target().ref(), options)); });
        });
    };
    trial();
    Samples ms = at.repeat(trial);
    if (options.blur == 0) {
        at.row.verify(shows(at, still, 0), "a still");
    }
    return ms;
}

Samples upload(const Station& at) {
    const std::vector<std::byte> pixels = at.scene.pixels(1);
    const sf::PixelView view = rgba_shot(at.scene.size(), pixels).view;
    sf::Still still;
    Samples ms = at.repeat([&] {
        still = {};
        return at.time([&] { at.frame([&] { still = host::require(at.client.work().upload(view)); }); });
    });
    at.row.verify(shows(at, still, 1), "an upload");
    return ms;
}

/// Over the screen itself, which takes a copy of it as well as a draw.
Samples transition_frame(const Station& at) {
    const sf::ImageRef screen = at.scene.target().ref();
    sf::Player player;
    host::require(at.client.library().gpu().warm_up(sf::presets::iris(), screen));
    host::require(player.play(sf::presets::iris()));
    std::uint64_t picture = 0;
    const auto play = [&](double seconds) {
        at.api.run([&] { at.scene.draw(++picture); });
        const sf::Step step = player.tick(seconds);
        return at.time([&] { at.frame([&] { host::require(at.client.work().draw(step, screen)); }); });
    };
    play(0);
    at.row.verify(shows(at, screen, 1), "a frozen frame");
    play(0.01);
    Samples ms = at.repeat([&] { return play(0.01); });
    at.row.verify(!shows(at, screen, picture), "a transition");
    return ms;
}

// ---- effects ----

Samples effect(const Station& at, const std::string& name) {
    Image& target = at.scene.target();
    const auto blend = [&](Size size, Image& onto, const std::function<Samples(const std::function<double()>&)>& run) {
        const auto from = at.api.make_target(size);
        const auto to = at.api.make_target(size);
        at.api.run([&] {
            at.scene.draw(*from, 1, Use::sampling);
            at.scene.draw(*to, 2, Use::sampling);
            at.api.prepare(onto, Use::drawing);
        });
        return run(
            [&] { return at.time([&] { at.frame([&] { at.client.blend(name.c_str(), 0.5F, *from, *to, onto); }); }); });
    };
    // The driver compiles for a tiny picture, since a large one may be timed only once.
    blend(small_read, *at.api.make_target(small_read), [](const auto& trial) { return trial(); });
    Samples ms = blend(target.size(), target, [&](const auto& trial) { return at.repeat(trial); });

    const sf::Origin origin = at.api.origin();
    const sf::Pixels drawn =
        read_now(at.api, *at.api.attach({}), target.ref(), {.flip = origin == sf::Origin::bottom_left});
    for (const std::uint64_t picture : {0, 1, 2}) {
        at.row.require(!at.scene.shows_at_spots({drawn.view(), origin}, picture), "it drew an end, or nothing");
    }
    return ms;
}

// ---- conversions ----

Delivery take(const Station& at) {
    const std::optional<Delivery> delivery = at.client.next();
    if (!delivery || delivery->failure != nullptr) {
        throw std::runtime_error(std::format("a read was lost: {}", delivery ? delivery->failure : "it never ended"));
    }
    return *delivery;
}

Samples conversion(const Station& at) {
    at.client.warm_up_read(at.scene.target(), 1);
    const auto trial = [&] {
        const double ms = at.time([&] { at.frame([&] { at.client.read(at.scene.target(), 0); }); });
        const Shot shot = take(at).shot;
        at.row.verify(at.route.half_size ? at.scene.shows_halved(shot, 0) : at.scene.shows_at_spots(shot, 0), "a read");
        at.client.next();
        return ms;
    };
    // The driver compiles, and the pool's pages become resident.
    trial();
    return at.repeat(trial);
}

// ---- files and commands ----

/// Has ffmpeg decode the file, and compares one row of its first frame.
void verify_file(const Station& at, const std::string& path, std::uint64_t picture) {
    const TemporaryFolder folder;
    const std::uint32_t y = at.scene.size().height / 4 * 2;
    if (path.ends_with(".png")) {
        at.row.verify(looks_like(Bytes(decode(load(path), 4).bytes).subspan(y * at.scene.row(0, 0).size()),
                                 at.scene.row(picture, y)),
                      "a file");
        return;
    }
    Command command{
        "ffmpeg",   "-v",   "error", "-i",       path, "-frames:v", "1", "-vf", std::format("crop=iw:2:0:{}", y),
        "-pix_fmt", "rgba", "-f",    "rawvideo", "-"};
    if (path.ends_with(".exr")) {
        command.insert(command.begin() + 1, {"-apply_trc", "iec61966_2_1"});
    }
    execute(command, folder / "rows");
    const File rows = load(folder / "rows");
    at.row.verify(rows.size() == 2 * at.scene.row(0, 0).size() && looks_like(rows, at.scene.row(picture, y)), "a file");
}

Samples picture_file(const Station& at, const std::string& name, bool sixteen_bit) {
    const TemporaryFolder folder;
    const auto save = [&] { at.frame([&] { at.client.save(at.scene.target(), folder / name, sixteen_bit); }); };
    at.scene.target().crop(sf::Rect{0, 0, small_read.width, small_read.height});
    save();
    at.scene.target().crop({});
    Samples ms = at.repeat([&] { return at.time(save); });
    verify_file(at, folder / name, 0);
    return ms;
}

Samples video_file(const Station& at, const std::string& name) {
    const TemporaryFolder folder;
    Samples ms = at.time([&] {
        sf::Recorder recorder =
            host::require(sf::Recorder::start(folder / name, {.mode = sf::RecordMode::offline, .fps = 30}));
        for (std::uint64_t picture = 0; picture < 2; ++picture) {
            at.frame([&] {
                at.scene.draw(picture);
                host::require(at.client.work().read(at.scene.target().ref(), recorder.frame()));
            });
        }
        host::require(recorder.finish());
    });
    verify_file(at, folder / name, 0);
    return ms;
}

Samples start_up(const Station& at) {
    return at.repeat(
        [&] { return at.time([&] { execute({at.settings.program_folder / "stillframe", "--version"}); }); });
}

Samples render(const Station& at, bool to_picture) {
    const TemporaryFolder folder;
    Command command{at.settings.program_folder / "stillframe", "render"};
    for (const std::uint64_t picture : {1, 2}) {
        command.push_back(folder / std::format("{}.png", picture));
        host::require(sf::write_picture(rgba_shot(at.scene.size(), at.scene.pixels(picture)).view, command.back()));
    }
    const std::string out = folder / "out.png";
    const Command rest =
        to_picture ? Command{"--at", "0.99", "-o", out} : Command{"--duration", "1", "--fps", "10", "-o", "-"};
    command.insert(command.end(),
                   {"--effect", "fade", "--backend", at.api.device().api == "Vulkan" ? "vulkan" : "opengl"});
    command.insert(command.end(), rest.begin(), rest.end());
    Samples ms = at.time([&] { execute(command); });
    if (to_picture) {
        verify_file(at, out, 2);
    }
    return ms;
}

// ---- many requests in one frame ----

sf::Rect spot(const Station& at, std::uint64_t index) {
    const Size size = at.scene.size();
    return {static_cast<std::int32_t>(index * 37 % (size.width - small_read.width)),
            static_cast<std::int32_t>(index * 59 % (size.height - small_read.height)), small_read.width,
            small_read.height};
}

bool shows_spot(const Station& at, const sf::PixelView& view, std::uint64_t index) {
    const sf::Rect rect = spot(at, index);
    bool same = view.layout.size == small_read;
    for (std::uint32_t y = 0; same && y < rect.height; ++y) {
        same = std::memcmp(view.row(y).data(), &at.scene.row(0, rect.y + y)[rect.x * std::size_t{4}],
                           view.row(y).size()) == 0;
    }
    return same;
}

/// The time of a frame that calls `request` for each spot.
double at_each_spot(const Station& at, const std::function<void(std::uint32_t)>& request) {
    return at.time([&] {
        at.frame([&] {
            for (std::uint32_t index = 0; index < at.requests; ++index) {
                at.scene.target().crop(spot(at, index));
                request(index);
            }
        });
    });
}

Samples many_reads(const Station& at) {
    at.scene.target().crop(spot(at, 0));
    at.client.warm_up_read(at.scene.target(), at.requests);
    return at.repeat([&] {
        const double ms = at_each_spot(at, [&](std::uint32_t index) { at.client.read(at.scene.target(), index); });
        for (std::uint32_t count = 0; count < at.requests; ++count) {
            const Delivery delivery = take(at);
            at.row.verify(shows_spot(at, delivery.shot.view, delivery.tag), "a small read");
        }
        at.client.next();
        return ms;
    });
}

Samples many_stills(const Station& at) {
    Library& library = at.client.library();
    return at.repeat([&] {
        std::vector<sf::Still> stills;
        const double ms = at_each_spot(at, [&](std::uint32_t /*index*/) {
            stills.push_back(host::require(at.client.work().freeze(at.scene.target().ref())));
        });
        at.row.verify(shows_spot(at, read_now(at.api, library, stills.back()).view(), at.requests - 1),
                      "a small still");
        return ms;
    });
}

Samples many_saves(const Station& at) {
    const TemporaryFolder folder;
    const auto path = [&](std::uint32_t index) { return folder / std::format("{}.png", index); };
    Samples ms = at.repeat([&] {
        return at_each_spot(at, [&](std::uint32_t index) { at.client.save(at.scene.target(), path(index), false); });
    });
    const Picture last = decode(load(path(at.requests - 1)), 4);
    at.row.verify(shows_spot(at, rgba_shot(last.size, last.bytes).view, at.requests - 1), "a small file");
    return ms;
}

} // namespace

std::vector<Item> survey_items(const Settings& settings) {
    std::vector<Item> items;
    const auto again_through_c = [&] {
        Item item = items.back();
        item.name += through_c;
        item.route.through_c = true;
        items.push_back(std::move(item));
    };
    const auto with = [](auto function, const auto&... given) {
        return [function, ... arguments = given](const Station& at) { return function(at, arguments...); };
    };

    items.push_back({"setup", "attach", attach, Growth::none});
    again_through_c();
    items.push_back({"setup", "warm up shatter", with(warm_up, false)});
    again_through_c();
    items.push_back({"setup", "warm up a read", with(warm_up, true)});
    again_through_c();
    items.push_back({"setup", "new effect: compile", with(new_effect, Stage::compile), Growth::none});
    items.push_back({"setup", "new effect: warm up", with(new_effect, Stage::warm_up), Growth::none});
    items.push_back({"setup", "new effect: first draw", with(new_effect, Stage::first_draw), Growth::none});
    items.push_back({"setup", "new effect: second draw", with(new_effect, Stage::second_draw), Growth::none});

    items.push_back({"stills", "freeze", with(take_still, sf::FreezeOptions{}), Growth::pixels});
    items.push_back({"stills", "freeze, blurred", with(take_still, sf::FreezeOptions{.blur = 0.015F}), Growth::pixels});
    items.push_back({"stills", "upload", upload, Growth::pixels});
    items.push_back({"stills", "a frame of a transition", transition_frame, Growth::pixels});

    for (const sf::CompiledEffect& built_in : sf::effects::all()) {
        const std::string name(built_in.name);
        if (!settings.smoke || name == "fade") {
            items.push_back(
                {"effects", name, with(effect, name), name == "shatter" ? Growth::pixels : Growth::unchecked});
        }
        if (name == "fade") {
            again_through_c();
        }
    }

    items.push_back({"conversions", "read as stored", conversion, Growth::pixels, {.as_stored = true}});
    items.push_back({"conversions", "read at half size", conversion, Growth::pixels, {.half_size = true}});
    using enum sf::Output;
    for (const sf::Output output : {rgba8, bgra8, rgb8, grey8, grey16, rgba16, rgba16f, rgba32f, r32f, nv12, i420}) {
        const bool usual = output == rgba8 || output == nv12;
        items.push_back({"conversions",
                         std::format("read {}", sf::name(output)),
                         conversion,
                         usual ? Growth::pixels : Growth::unchecked,
                         {.output = output}});
        if (usual) {
            again_through_c();
        }
    }

    // Video coders and the command line would take most of the survey's time at 8K, and tell little more.
    constexpr std::size_t up_to_4k = std::size_t{3840} * 2160;
    items.push_back({"files", "save PNG", with(picture_file, "shot.png", false), Growth::pixels});
    again_through_c();
    items.push_back({"files", "save PNG, 16 bits", with(picture_file, "shot.png", true)});
    items.push_back({"files", "save JPEG", with(picture_file, "shot.jpg", false), Growth::pixels});
    items.push_back({"files", "save EXR", with(picture_file, "shot.exr", false)});
    for (const auto& [type, name] : {std::pair{"MP4", "clip.mp4"}, {"WebM", "clip.webm"}, {"GIF", "clip.gif"}}) {
        items.push_back({.group = "files",
                         .name = std::format("record {}, 2 frames", type),
                         .measure = with(video_file, name),
                         .most_pixels = up_to_4k});
    }

    items.push_back({"commands", "stillframe --version", start_up, Growth::none});
    items.push_back({"commands", "render one PNG", with(render, true)});
    items.push_back(
        {.group = "commands", .name = "render 10 raw frames", .measure = with(render, false), .most_pixels = up_to_4k});

    const auto many = [&](const char* what, std::uint32_t usual, Samples (*measure)(const Station&)) {
        const std::uint32_t requests = settings.times(usual, 3);
        items.push_back({"many", std::format("{} {} of 8x8", requests, what), measure, Growth::requests, {}, requests});
    };
    many("reads", 1000, many_reads);
    again_through_c();
    many("stills", 100, many_stills);
    many("PNG files", 100, many_saves);
    return items;
}

} // namespace bench
