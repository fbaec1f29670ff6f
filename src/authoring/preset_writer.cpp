// Writes the text itself, since toml++ sorts keys and spells 0.1 with 17 digits.
#include <stillframe/preset_file.hpp>

#include "authoring/file_names.hpp"
#include "authoring/preset_format.hpp"
#include "authoring/toml_tree.hpp"
#include "authoring/values.hpp"
#include "authoring/words.hpp"
#include "base/text.hpp"

#include <stillframe/notation.hpp>

#include <cmath>

namespace stillframe {
namespace authoring {
namespace {

namespace fs = std::filesystem;

std::string hex_byte(unsigned byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    return {digits[byte / 16], digits[byte % 16]};
}

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (const auto byte = static_cast<unsigned char>(c); byte < ' ' || byte == 0x7f) {
            quoted += "\\u00" + hex_byte(byte);
        } else {
            quoted.append(c == '"' || c == '\\' ? "\\" : "") += c;
        }
    }
    return quoted + '"';
}

template <class Real>
std::string toml_real(Real number) {
    const std::string digits = shortest(number);
    // Reading goes through a double, which rounds the shortest digits of a few floats the wrong way.
    if constexpr (std::is_same_v<Real, float>) {
        const double read = parse_number(digits).value_or(0);
        if (std::abs(read) > std::numeric_limits<float>::max() || static_cast<float>(read) != number) {
            return toml_real(double{number});
        }
    }
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string toml_flag(bool flag) {
    return flag ? "true" : "false";
}

/// Empty unless it reads back as exactly these three or four channels.
template <class Real>
std::string toml_hex(std::span<const Real> channels) {
    std::string digits;
    for (const Real channel : channels.first(channels.size() == 4 && channels[3] == 1 ? 3 : channels.size())) {
        const double byte = std::round(channel * 255.0);
        if (byte < 0 || byte > 255 || static_cast<Real>(byte / 255) != channel) {
            return {};
        }
        digits += hex_byte(static_cast<unsigned>(byte));
    }
    return "\"#" + digits + '"';
}

std::string toml_color(const Color& color) {
    const std::array channels{color.r, color.g, color.b, color.a};
    const std::string hex = toml_hex<float>(channels);
    return hex.empty() ? "[" + base::join(std::span(channels).first(color.a == 1 ? 3 : 4), ", ", toml_real<float>) + "]"
                       : hex;
}

std::string toml_easing(const Easing& easing) {
    if (const auto* curve = std::get_if<Keyframes>(&easing)) {
        const auto spell = [](const Keyframe& key) {
            return "[" + toml_real(key.time) + ", " + toml_real(key.value) + "]";
        };
        return "[" + base::join(curve->keys(), ", ", spell) + "]";
    }
    return toml_string(format_easing(easing));
}

std::string toml_value(const Parameter& parameter, const Value& value) {
    const std::span used = std::span(value.numbers).first(value.count);
    // Multiples of 0.2 are bytes too, but only a colour in hex gives the other ones.
    const bool was_hex = std::ranges::any_of(used, [](double number) { return number != std::round(number * 5) / 5; });
    if (parameter.type == ScalarType::real && used.size() >= 3 && (was_hex || is_color(parameter))) {
        if (std::string hex = toml_hex(used); !hex.empty()) {
            return hex;
        }
    }
    const std::string numbers = base::join(used, ", ", [&](double number) {
        switch (parameter.type) {
        case ScalarType::boolean: return toml_flag(number != 0);
        case ScalarType::integer: return shortest(static_cast<std::int32_t>(number));
        default: return toml_real(number);
        }
    });
    return value.count == 1 ? numbers : "[" + numbers + "]";
}

/// Takes what has passed `validate`. Leaves out the rarer keys where they have their defaults.
class Writer {
public:
    explicit Writer(fs::path file) : file_(std::move(file)) { put("version", shortest(preset_format_version)); }

    /// `table` is the name of the one that is open, with a dot.
    void write_preset(const Preset& preset, const PresetSources& sources, const std::string& table) {
        put("effect", effect_name(*preset.effect, sources.effect));
        put("duration", toml_real(preset.seconds));
        put("easing", toml_easing(preset.easing));
        put("from", end_name(preset.from, sources.from));
        put("to", end_name(preset.to, sources.to));
        note(check_color(preset.color));
        put_if(toml_color(preset.color) != toml_color({}), "color", toml_color(preset.color));
        const Size size = preset.capture_size;
        put_if(size != Size{}, "capture_size", "[" + shortest(size.width) + ", " + shortest(size.height) + "]");
        put_if(preset.fit != Fit::cover, "fit", fit_name(preset.fit));
        put_if(!preset.blocks_input, "blocks_input", "false");
        put_if(!preset.runs_while_paused, "runs_while_paused", "false");
        if (const Sound& sound = preset.sound; sound.volume != 1 || sound.pitch != 1) {
            put("sound", "{ name = " + toml_string(sound.name) + ", volume = " + toml_real(sound.volume) +
                             ", pitch = " + toml_real(sound.pitch) + " }");
        } else {
            put_if(!sound.name.empty(), "sound", toml_string(sound.name));
        }
        write_settings(*preset.effect, preset.settings, sources.textures, table);
    }

    void write_sequence(const SequenceFile& file) {
        const std::uint32_t loops = file.sequence.loops;
        put_if(loops != 1, "loops", loops == Sequence::forever ? toml_string(endless_loops) : shortest(loops));
        for (std::size_t i = 0; i < file.sequence.steps.size(); ++i) {
            write_step(file.sequence.steps[i], i < file.sources.size() ? file.sources[i] : StepSources{});
        }
    }

    Result<std::string> finish() const {
        if (!status_) {
            return status_.error();
        }
        // Catches a text beyond the limits, and names that are not UTF-8.
        const Result<Node> readable = parse_toml(text_, "the text to save");
        return readable ? Result<std::string>(text_) : readable.error();
    }

private:
    void put(std::string_view key, std::string_view value) { text_.append(key).append(" = ").append(value) += '\n'; }

    void put_if(bool wanted, std::string_view key, std::string_view value) {
        if (wanted) {
            put(key, value);
        }
    }

    void note(const Status& status) { status_ = status_ ? status : status_; }

    template <class... Parts>
    std::string fail(const Parts&... parts) {
        note(base::make_error(ErrorCode::invalid_argument, parts...));
        return {};
    }

    std::string fit_name(Fit fit) {
        const auto index = static_cast<std::size_t>(fit);
        return index < fit_names.size() ? toml_string(fit_names[index]) : fail("preset.fit is not one of Fit");
    }

    std::string file_name(const fs::path& target) {
        const std::string name = relative_name(target, file_);
        if (target.empty() || std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c == '\\'; })) {
            return fail("a file's name must not be empty, or hold a backslash or a control character: ", quote(name));
        }
        return toml_string(name);
    }

    std::string effect_name(const CompiledEffect& effect, const fs::path& source) {
        if (!source.empty()) {
            return file_name(source);
        }
        const Effect built_in = effects::find(effect.name);
        return built_in && built_in->hash == effect.hash
                   ? toml_string(effect.name)
                   : fail("the effect '", effect.name, "' is not built in, and sources.effect does not give its file");
    }

    std::string end_name(const End& end, const fs::path& picture) {
        if (!picture.empty()) {
            return file_name(picture);
        }
        if (std::holds_alternative<Still>(end)) {
            return fail("an end is a Still, and sources does not give its file");
        }
        const auto* color = std::get_if<Color>(&end);
        note(color != nullptr ? check_color(*color) : Status());
        return color != nullptr ? toml_color(*color)
                                : toml_string(std::holds_alternative<Live>(end) ? "live" : "frozen");
    }

    void write_settings(const CompiledEffect& effect, std::span<const Setting> settings, const TextureFiles& textures,
                        const std::string& table) {
        if (!settings.empty() || !textures.empty()) {
            text_ += "\n[" + table + "parameters]\n";
        }
        for (auto setting = settings.begin(); setting != settings.end(); ++setting) {
            const std::string& name = setting->name;
            if (const Parameter* parameter = find_parameter(effect, name)) {
                const bool is_last = std::ranges::count(setting, settings.end(), name, &Setting::name) == 1;
                note(is_last ? check_range(*parameter, setting->value) : Status());
                put_if(is_last, name.find_first_of("[.") == std::string::npos ? name : toml_string(name),
                       toml_value(*parameter, setting->value));
            } else if (!textures.contains(name)) {
                fail("the texture '", name, "' is set, and sources does not give its file");
            }
        }
        for (const auto& [name, picture] : textures) {
            const bool known = std::ranges::contains(effect.textures, name);
            put(name, known ? file_name(picture) : fail("the effect '", effect.name, "' has no texture ", quote(name)));
        }
    }

    void write_step(const SequenceStep& step, const StepSources& sources) {
        text_ += "\n[[steps]]\n";
        if (!sources.file.empty()) {
            put("preset", file_name(sources.file));
        }
        put_if(step.reverse, "direction", toml_string(direction_names[1]));
        put_if(step.invert, "invert", "true");
        put_if(step.delay != 0, "delay", toml_real(step.delay));
        put_if(step.seconds.has_value(), "duration", toml_real(step.seconds.value_or(0)));
        write_settings(*step.preset.effect, step.settings, sources.textures, "steps.");
        if (sources.file.empty()) {
            const bool varies_preset = step.seconds || !step.settings.empty() || !sources.textures.empty();
            text_ += varies_preset ? "\n[steps.preset]\n" : "";
            write_preset(step.preset, sources.preset, varies_preset ? "steps.preset." : "steps.");
        }
    }

    fs::path file_;
    std::string text_;
    Status status_;
};

} // namespace
} // namespace authoring

Result<std::string> to_toml(const PresetFile& preset, const std::filesystem::path& file) {
    if (const Status valid = validate(preset.preset); !valid) {
        return valid.error();
    }
    authoring::Writer writer(file);
    writer.write_preset(preset.preset, preset.sources, "");
    return writer.finish();
}

Result<std::string> to_toml(const SequenceFile& sequence, const std::filesystem::path& file) {
    if (const Status valid = validate(sequence.sequence); !valid) {
        return valid.error();
    }
    authoring::Writer writer(file);
    writer.write_sequence(sequence);
    return writer.finish();
}

} // namespace stillframe
