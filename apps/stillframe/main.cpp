#include "arguments.hpp"
#include "check.hpp"
#include "demo/demo.hpp"
#include "effects.hpp"
#include "interrupt.hpp"
#include "messages.hpp"
#include "render/render.hpp"
#include "view/view.hpp"

#include <stillframe/notation.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <format>

namespace {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, bad_usage = 2 };

cli::Backend parse_backend(std::string_view name) {
    constexpr auto names = std::to_array<std::string_view>({"vulkan", "opengl"});
    if (const auto index = stillframe::match_name("back end", name, names)) {
        return static_cast<cli::Backend>(*index);
    }
    throw cli::UsageError(std::format("--backend takes vulkan or opengl, not '{}'", name));
}

/// Gives `command` its --backend, and makes it call `draw`. With STILLFRAME_VALIDATE=1, any complaint fails the run.
void add_drawing(CLI::App& command, const std::function<void(const cli::GraphicsOptions&)>& draw) {
    const auto backend = std::make_shared<std::string>("vulkan");
    command.add_option("--backend", *backend, "The graphics API (default: vulkan)")->type_name("vulkan|opengl");
    command.callback([backend, draw] {
        std::atomic<int> messages = 0;
        cli::GraphicsOptions options{parse_backend(*backend)};
        if (const char* validate = std::getenv("STILLFRAME_VALIDATE");
            validate != nullptr && validate == std::string_view("1")) {
            options.on_validation = [&](const std::string& message) {
                ++messages;
                cli::tell("{}", message);
            };
        }
        draw(options);
        if (messages > 0) {
            throw std::runtime_error(std::format("validation sent {} messages", messages.load()));
        }
    });
}

void add_demo(CLI::App& program) {
    const auto options = std::make_shared<demo::Options>();
    CLI::App& command = *program.add_subcommand("demo", "Shatter one live 3D scene into another, and save the frames");
    command.add_flag("--headless", options->headless, "Open no window");
    command.add_option("--out", options->folder, "The folder for the frames and the video (default: out)")
        ->type_name("DIR");
    const auto set_size = [options](const std::string& text) { options->size = cli::parse_size("--size", text); };
    command.add_option_function<std::string>("--size", set_size, "Of the frames or the window (default: 960x540)")
        ->type_name("WxH");
    add_drawing(command, [options](const auto& graphics) { demo::run(*options, graphics); });
}

void add_render(CLI::App& program) {
    const auto typed = std::make_shared<cli::RenderArguments>();
    CLI::App& command = *program.add_subcommand("render", "Render a transition between two pictures");
    const auto add_optional = [&](const char* name, std::optional<std::string>& value, const char* help) {
        return command.add_option_function<std::string>(
            name, [&value](const std::string& text) { value = text; }, help);
    };
    command.add_option("FROM", typed->from, "The first picture: PNG, JPEG, WebP, BMP or TGA")
        ->required()
        ->type_name("");
    command.add_option("TO", typed->to, "The second picture")->required()->type_name("");
    CLI::Option* effect =
        add_optional("--effect", typed->effect, "One of `stillframe effects`, or a GL Transitions file")
            ->type_name("NAME|FILE.glsl");
    add_optional("--preset", typed->preset, "Gives the effect, parameters, duration, easing and fit")
        ->type_name("FILE")
        ->excludes(effect);
    command.add_option("--param", typed->parameters, "Set a parameter: 0.5, true, 0.3,0.6, #ff8800 or a picture file")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    CLI::Option* at = add_optional("--at", typed->at, "A frame at each progress, 0 to 1")->type_name("P[,P...]");
    add_optional("--duration", typed->duration, "Frames from 0 to 1 (default: the preset's, or 1)")
        ->type_name("SECONDS")
        ->excludes(at);
    add_optional("--fps", typed->fps, "Frames a second (default: 30)")->type_name("N")->excludes(at);
    add_optional("--size", typed->size, "Of the output (default: that of FROM)")->type_name("WxH");
    add_optional("--fit", typed->fit, "How a picture meets another shape (default: cover)")
        ->type_name("cover|contain|stretch");
    command.add_option("-o", typed->out, "A picture, a pattern such as f_%03d.png, a video, a GIF, or - for raw RGBA8")
        ->required()
        ->type_name("OUT");
    add_drawing(command, [typed](const auto& graphics) { cli::render(*typed, graphics); });
}

void add_effects(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("effects", "List the built-in effects and their parameters");
    const auto chosen = std::make_shared<std::vector<std::string>>();
    command.add_option("EFFECT", *chosen, "Only these: names, or GL Transitions files")->type_name("");
    CLI::Option* names = command.add_flag("--names")->description("Only the names, one a line");
    const CLI::Option* markdown = command.add_flag("--markdown")->description("As docs/effects.md")->excludes(names);
    command.callback([=] {
        const cli::Listing full = markdown->count() > 0 ? cli::Listing::markdown : cli::Listing::text;
        cli::list_effects(*chosen, names->count() > 0 ? cli::Listing::names : full);
    });
}

void add_check(CLI::App& program) {
    const auto files = std::make_shared<std::vector<std::string>>();
    CLI::App& command = *program.add_subcommand("check", "Validate presets, sequences and shaders, without a GPU");
    command.add_option("FILE", *files, "A shader if it ends in .glsl, .frag or .fs; otherwise TOML")
        ->required()
        ->type_name("");
    command.callback([files] { cli::check_files(*files); });
}

void add_view(CLI::App& program) {
    const auto options = std::make_shared<view::Options>();
    CLI::App& command = *program.add_subcommand("view", "Design a transition in a window");
    command.add_option("FILE", options->file, "A .glsl shader or a .toml preset")->type_name("");
    command.add_option("--from", options->from, "A picture of the scene before")->type_name("PICTURE");
    command.add_option("--to", options->to, "A picture of the scene after")->type_name("PICTURE");
    add_drawing(command, [options](const auto& graphics) { view::run(*options, graphics); });
}

/// CLI11 would only say that a command is required.
void check_command(const CLI::App& program, std::string_view typed) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : program.get_subcommands({})) {
        names.emplace_back(command->get_name());
    }
    if (!typed.starts_with('-')) {
        cli::require_usage(stillframe::match_name("command", typed, names));
    }
}

ExitStatus run(int argc, char** argv) {
    CLI::App program("Transitions between frames, on the GPU.", "stillframe");
    program.set_version_flag("--version", "stillframe " STILLFRAME_VERSION);
    program.ignore_case();
    program.require_subcommand(1);
    program.get_formatter()->column_width(36);
    add_demo(program);
    add_render(program);
    add_effects(program);
    add_check(program);
    add_view(program);
    if (argc < 2) {
        std::fputs(program.help().c_str(), stderr);
        return bad_usage;
    }
    check_command(program, argv[1]);
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program.exit(request);
    } catch (const CLI::ParseError& error) {
        throw cli::UsageError(std::string(error.what()) + "; see --help");
    }
    return done;
}

} // namespace

int main(int argc, char** argv) {
    // A closed pipe and a file size limit then come back as errors, which name their cause.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        cli::raise_caught_interrupt();
        std::fprintf(stderr, "stillframe: %s\n", error.what());
        return dynamic_cast<const cli::UsageError*>(&error) != nullptr ? bad_usage : failed;
    }
}
