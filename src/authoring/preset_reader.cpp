#include <stillframe/preset_file.hpp>

#include "authoring/fields.hpp"
#include "authoring/file_names.hpp"
#include "authoring/preset_format.hpp"
#include "authoring/text_file.hpp"
#include "authoring/values.hpp"
#include "authoring/words.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>

#include <set>

namespace stillframe {
namespace authoring {
namespace {

namespace fs = std::filesystem;
using Kind = Node::Kind;
using Keys = std::vector<std::string_view>;
using AnyFile = std::variant<PresetFile, SequenceFile>;
using PictureCheck = std::function<Status(const fs::path&)>;

/// Reads the names of pictures, and puts each once to a check, if there is one.
class PictureNames {
public:
    explicit PictureNames(PictureCheck check) : check_(std::move(check)) {}

    fs::path read(const Field& field) {
        fs::path file = field.path();
        if (check_ && checked_.insert(file).second) {
            field.require(check_(file));
        }
        return file;
    }

private:
    PictureCheck check_;
    std::set<fs::path> checked_;
};

/// Those of a preset, and `others`.
Keys preset_keys(Keys others = {}) {
    others.insert(others.end(), {"effect", "duration", "easing", "from", "to", "capture_on_start", "color",
                                 "capture_size", "fit", "blocks_input", "runs_while_paused", "sound", "parameters"});
    return others;
}

Keys step_keys() {
    return preset_keys({"preset", "direction", "invert", "delay"});
}

bool is_among(const Field& field, const Keys& keys) {
    return fold(field.key()) == "colour" || std::ranges::contains(keys, fold(field.key()), fold);
}

const Field* find(const Field::Table& fields, std::string_view key) {
    const auto found = fields.find(key);
    return found != fields.end() ? &found->second : nullptr;
}

/// Leaves `value` alone if the key is absent.
template <class T, class Read>
void read_key(const Field::Table& fields, std::string_view key, T& value, Read read) {
    if (const Field* field = find(fields, key)) {
        value = std::invoke(read, *field);
    }
}

Color read_color(const Field& field) {
    if (field.is(Kind::text)) {
        return field.take(parse_color(field.text()));
    }
    const std::vector<Field> channels = field.children();
    if (!field.is(Kind::array) || channels.size() < 3 || channels.size() > 4) {
        field.expected("a colour such as \"#ff8800\" or [1, 0.5, 0]");
    }
    if (std::ranges::any_of(channels, [](const Field& part) { return part.is(Kind::integer) && part.number() > 1; })) {
        field.refuse("a colour's channels run from 0 to 1, not to 255; for one brighter than white, write 2.0");
    }
    const Color color{channels[0].single(), channels[1].single(), channels[2].single(),
                      channels.size() == 4 ? channels[3].single() : 1};
    field.require(check_color(color));
    return color;
}

Easing read_easing(const Field& field) {
    if (field.is(Kind::text)) {
        return field.take(parse_easing(field.text()));
    }
    if (!field.is(Kind::array)) {
        field.expected("a name such as \"in_out_cubic\", or an array of [time, value] keyframes");
    }
    std::vector<Keyframe> keys;
    for (const Field& key : field.children()) {
        const std::vector<Field> pair = key.children();
        if (!key.is(Kind::array) || pair.size() != 2) {
            key.expected("keyframes of the form [time, value]");
        }
        keys.push_back({pair[0].number(), pair[1].number()});
    }
    Easing easing = Keyframes(std::move(keys));
    field.require(validate(easing));
    return easing;
}

Size read_size(const Field& field) {
    const std::vector<Field> sides = field.children();
    if (!field.is(Kind::array) || sides.size() != 2) {
        field.expected("a width and a height, such as [1280, 720]");
    }
    return {sides[0].whole(0, UINT32_MAX), sides[1].whole(0, UINT32_MAX)};
}

Sound read_sound(const Field& field) {
    Sound sound;
    if (field.is(Kind::table)) {
        const Field::Table fields = field.table(Keys{"name", "volume", "pitch"});
        read_key(fields, "name", sound.name, &Field::text);
        read_key(fields, "volume", sound.volume, &Field::single);
        read_key(fields, "pitch", sound.pitch, &Field::single);
    } else {
        sound.name = field.text();
    }
    field.require(validate(Preset{.sound = sound}));
    return sound;
}

/// A picture leaves `color` in its place.
End read_end(const Field& field, Color color, PictureNames& pictures, fs::path& picture) {
    if (!field.is(Kind::text) || trim(field.text()).starts_with('#')) {
        return read_color(field);
    }
    if (is_file_name(field.text())) {
        picture = pictures.read(field);
        return color;
    }
    const Keys names{"live", "frozen", "color", "black", "white"};
    switch (fold(field.text()) == "colour" ? 2 : field.take(match_name("end", field.text(), names))) {
    case 0: return Live{};
    case 1: return Frozen{};
    case 2: return color;
    default: return read_color(field);
    }
}

void read_ends(const Field::Table& fields, PictureNames& pictures, PresetFile& file) {
    Preset& preset = file.preset;
    std::optional<End> from;
    std::optional<End> to;
    read_key(fields, "from", from,
             [&](const Field& end) { return read_end(end, preset.color, pictures, file.sources.from); });
    read_key(fields, "to", to,
             [&](const Field& end) { return read_end(end, preset.color, pictures, file.sources.to); });

    const auto frozen = [](const std::optional<End>& end) { return end && std::holds_alternative<Frozen>(*end); };
    if (const Field* capture = find(fields, "capture_on_start")) {
        if (capture->flag() && !from && !frozen(to)) {
            from = Frozen{};
        }
        if (capture->flag() != (frozen(from) || frozen(to))) {
            capture->refuse(capture->flag() ? "'capture_on_start' is true, but neither end is \"frozen\""
                                            : "'capture_on_start' is false, but an end is \"frozen\"");
        }
    }
    const auto facing = [&](const End& end) { return std::holds_alternative<Live>(end) ? End(preset.color) : Live{}; };
    preset.from = from.value_or(to ? facing(*to) : Live{});
    preset.to = to.value_or(facing(preset.from));
}

Value read_value(const Field& field, const Parameter& parameter) {
    if (field.is(Kind::text)) {
        return field.take(parse_value(parameter, field.text()));
    }
    std::vector<double> numbers;
    for (const Field& part : field.is(Kind::array) ? field.children() : std::vector{field}) {
        const bool is_flag = part.is(Kind::flag) || parameter.type == ScalarType::boolean;
        numbers.push_back(is_flag ? static_cast<double>(part.flag()) : part.number());
    }
    const std::optional<Value> value = to_value(parameter, numbers);
    if (!value) {
        field.refuse(describe_type(parameter));
    }
    field.require(check_range(parameter, *value));
    return *value;
}

struct Settings {
    std::vector<Setting> values;
    TextureFiles textures;
};

void read_setting(const Field& field, const std::string& typed, const CompiledEffect& effect, PictureNames& pictures,
                  Settings& settings) {
    const std::string start_of_parts = fold(typed) + (field.is(Kind::array) ? "[" : ".");
    const bool has_parts = (field.is(Kind::array) || field.is(Kind::table)) &&
                           std::ranges::any_of(effect.parameters, [&](const Parameter& parameter) {
                               return fold(parameter.name).starts_with(start_of_parts);
                           });
    if (has_parts) {
        std::size_t index = 0;
        for (const Field& part : field.children()) {
            const std::string suffix = field.is(Kind::array) ? "[" + shortest(index++) + "]" : "." + part.key();
            read_setting(part, typed + suffix, effect, pictures, settings);
        }
        return;
    }
    const Result<std::string_view> matched = match_parameter(effect, typed);
    if (!matched && typed == field.key() && is_among(field, step_keys())) {
        field.refuse(quote(typed) + " is not a parameter of " + std::string(effect.name) +
                     "; move it above [parameters]");
    }
    const std::string name(field.take(matched));
    if (settings.textures.contains(name) || std::ranges::contains(settings.values, name, &Setting::name)) {
        field.refuse(quote(name) + " is given twice");
    }
    if (const Parameter* parameter = find_parameter(effect, name)) {
        settings.values.push_back({name, read_value(field, *parameter)});
    } else {
        settings.textures[name] = pictures.read(field);
    }
}

Settings read_settings(const Field::Table& fields, const CompiledEffect& effect, PictureNames& pictures) {
    Settings settings;
    if (const Field* table = find(fields, "parameters")) {
        if (!table->is(Kind::table)) {
            table->expected("a table");
        }
        for (const Field& field : table->children()) {
            read_setting(field, field.key(), effect, pictures, settings);
        }
    }
    return settings;
}

std::uint32_t read_loops(const Field& field) {
    if (field.is(Kind::text) && !parse_number(field.text())) {
        field.take(match_name("count of loops", field.text(), Keys{endless_loops}));
        return Sequence::forever;
    }
    if (field.number() < 1) {
        field.expected("a count from 1, or \"forever\"");
    }
    return field.whole(1, Sequence::forever - 1);
}

/// Comes before all else, since a newer file may have keys that this version does not know.
void check_version(const Field& root) {
    if (const std::optional<Field> field = root.find("version")) {
        if (const std::uint32_t version = field->whole(1, UINT32_MAX); version > preset_format_version) {
            field->refuse("the file has format version " + shortest(version) + ", but this Stillframe reads up to " +
                              "version " + shortest(preset_format_version),
                          ErrorCode::unsupported);
        }
    }
}

template <class T>
T or_throw(Result<T> result) {
    if (!result) {
        throw Refusal{result.error()};
    }
    return *std::move(result);
}

enum class Wanted : std::uint8_t { preset, either };

/// Reads one file and those that it names, each of them once.
class Reader {
public:
    explicit Reader(PictureCheck check) : pictures_(std::move(check)) {}

    AnyFile read(std::string_view text, const fs::path& file, Wanted wanted) {
        Result<Node> parsed = parse_toml(text, to_utf8(file));
        if (!parsed && is_shader_name(file)) {
            parsed =
                Error(ErrorCode::invalid_argument,
                      to_utf8(file) +
                          ": it is a shader, but a preset is needed here; a preset names its shader with 'effect'");
        }
        const Node tree = or_throw(std::move(parsed));
        const Field root(tree, file);
        if (tree.children.empty()) {
            root.refuse("the file is empty; a preset needs at least one key, such as 'effect'", ErrorCode::empty);
        }
        check_version(root);
        const std::optional<Field> steps = root.find("steps");
        if (steps && wanted == Wanted::preset) {
            steps->refuse("the file has steps, so it is a sequence, but a preset is needed here");
        }
        if (steps) {
            return read_sequence(root.table(Keys{"version", "loops", "steps"}));
        }
        // Listing the keys of sequences too gives `[[step]]` a useful message.
        const Field::Table fields = fields_of(root, preset_keys({"version", "loops", "steps"}));
        if (const Field* loops = find(fields, "loops")) {
            loops->refuse("only a sequence has 'loops', and this file has no [[steps]]", ErrorCode::empty);
        }
        return read_preset(fields, root);
    }

private:
    /// As Field::table, but it tells a misplaced parameter from a misspelt key.
    Field::Table fields_of(const Field& table, const Keys& keys) {
        const std::vector<Field> children = table.is(Kind::table) ? table.children() : std::vector<Field>();
        const auto stray = std::ranges::find_if(children, [&](const Field& child) { return !is_among(child, keys); });
        if (stray != children.end()) {
            const std::optional<Field> named =
                std::ranges::contains(keys, "preset") ? table.find("preset") : std::nullopt;
            const std::optional<Field> own = table.find("effect");
            fs::path source;
            const Effect effect = named ? read_step_preset(*named, source).preset.effect
                                  : own ? read_effect(*own, source)
                                        : nullptr;
            if (effect && match_parameter(*effect, stray->key())) {
                stray->refuse(quote(stray->key()) + " is a parameter of " + std::string(effect->name) +
                              "; move it under [" + (table.key() == "steps" ? "steps." : "") + "parameters]");
            }
        }
        return table.table(keys);
    }

    Effect read_effect(const Field& field, fs::path& source) {
        if (!is_file_name(field.text())) {
            return field.take(match_effect(field.text()));
        }
        source = field.path();
        Effect& effect = shaders_[source];
        if (shaders_.size() > max_sequence_shaders) {
            field.refuse("a sequence may name at most " + shortest(max_sequence_shaders) + " shaders",
                         ErrorCode::too_large);
        }
        if (!effect) {
            effect = field.take(load_effect(source));
        }
        return effect;
    }

    PresetFile read_preset(const Field::Table& fields, const Field& table) {
        PresetFile file;
        Preset& preset = file.preset;
        read_key(fields, "effect", preset.effect,
                 [&](const Field& field) { return read_effect(field, file.sources.effect); });
        read_key(fields, "duration", preset.seconds, &Field::seconds);
        read_key(fields, "easing", preset.easing, read_easing);
        read_key(fields, "color", preset.color, read_color);
        read_ends(fields, pictures_, file);
        read_key(fields, "capture_size", preset.capture_size, read_size);
        read_key(fields, "fit", preset.fit,
                 [](const Field& field) { return static_cast<Fit>(field.choice(fit_names)); });
        read_key(fields, "blocks_input", preset.blocks_input, &Field::flag);
        read_key(fields, "runs_while_paused", preset.runs_while_paused, &Field::flag);
        read_key(fields, "sound", preset.sound, read_sound);
        Settings settings = read_settings(fields, *preset.effect, pictures_);
        preset.settings = std::move(settings.values);
        file.sources.textures = std::move(settings.textures);
        table.require(validate(preset));
        return file;
    }

    /// A step cannot name a sequence, so files cannot refer to each other in a circle.
    PresetFile read_step_preset(const Field& field, fs::path& source) {
        if (field.is(Kind::table)) {
            return read_preset(fields_of(field, preset_keys()), field);
        }
        source = field.path();
        if (!presets_.contains(source)) {
            try {
                const std::string text = or_throw(read_text_file(source, max_preset_file_bytes));
                presets_[source] = std::get<PresetFile>(read(text, source, Wanted::preset));
            } catch (const Refusal& refusal) {
                field.require(refusal.error);
            }
        }
        return presets_[source];
    }

    void read_step(const Field& table, SequenceStep& step, StepSources& sources) {
        const Field::Table fields = fields_of(table, step_keys());
        const Field* named = find(fields, "preset");
        PresetFile preset = named != nullptr ? read_step_preset(*named, sources.file) : read_preset(fields, table);
        step.preset = std::move(preset.preset);
        sources.preset = std::move(preset.sources);
        read_key(fields, "direction", step.reverse, [](const Field& way) { return way.choice(direction_names) == 1; });
        read_key(fields, "invert", step.invert, &Field::flag);
        read_key(fields, "delay", step.delay, &Field::seconds);
        if (named == nullptr) {
            return;
        }
        for (const std::string_view key : preset_keys()) {
            if (const Field* field = find(fields, key); field != nullptr && key != "duration" && key != "parameters") {
                field->refuse("the step has a 'preset', so " + quote(key) + " belongs in that preset");
            }
        }
        read_key(fields, "duration", step.seconds, &Field::seconds);
        Settings settings = read_settings(fields, *step.preset.effect, pictures_);
        step.settings = std::move(settings.values);
        sources.textures = std::move(settings.textures);
    }

    SequenceFile read_sequence(const Field::Table& fields) {
        const Field& steps = fields.at("steps");
        if (!steps.is(Kind::array)) {
            steps.expected("an array of tables, each headed [[steps]]");
        }
        const std::vector<Field> tables = steps.children();
        if (tables.size() > max_sequence_steps) {
            tables[max_sequence_steps].refuse("a sequence may have at most " + shortest(max_sequence_steps) + " steps",
                                              ErrorCode::too_large);
        }
        SequenceFile file;
        read_key(fields, "loops", file.sequence.loops, read_loops);
        for (const Field& table : tables) {
            read_step(table, file.sequence.steps.emplace_back(), file.sources.emplace_back());
        }
        const Field* loops = find(fields, "loops");
        (loops != nullptr && !tables.empty() ? *loops : steps).require(validate(file.sequence));
        return file;
    }

    PictureNames pictures_;
    std::map<fs::path, Effect> shaders_;
    std::map<fs::path, PresetFile> presets_;
};

Result<AnyFile> parse_any(std::string_view text, const fs::path& file, Wanted wanted = Wanted::either,
                          const PictureCheck& check = {}) {
    try {
        return Reader(check).read(text, file, wanted);
    } catch (const Refusal& refusal) {
        return refusal.error;
    }
}

template <class Parse>
auto read_with(const fs::path& file, Parse parse) -> decltype(parse("", file)) {
    const Result<std::string> text = read_text_file(file, max_preset_file_bytes);
    if (!text) {
        return text.error();
    }
    return parse(*text, file);
}

} // namespace
} // namespace authoring

Result<PresetFile> parse_preset(std::string_view text, const std::filesystem::path& file) {
    auto any = authoring::parse_any(text, file, authoring::Wanted::preset);
    return any ? Result<PresetFile>(std::get<PresetFile>(*std::move(any))) : any.error();
}

Result<SequenceFile> parse_sequence(std::string_view text, const std::filesystem::path& file) {
    auto any = authoring::parse_any(text, file);
    if (!any) {
        return any.error();
    }
    if (const auto* only = std::get_if<PresetFile>(&*any)) {
        return SequenceFile{.sequence = {.steps = {{.preset = only->preset}}}, .sources = {{.preset = only->sources}}};
    }
    return std::get<SequenceFile>(*std::move(any));
}

Result<PresetFile> read_preset_file(const std::filesystem::path& file) {
    return authoring::read_with(file, parse_preset);
}

Result<SequenceFile> read_sequence_file(const std::filesystem::path& file) {
    return authoring::read_with(file, parse_sequence);
}

Result<std::variant<PresetFile, SequenceFile>> read_preset_or_sequence_file(const std::filesystem::path& file) {
    return authoring::read_with(file, [](std::string_view text, const std::filesystem::path& name) {
        return authoring::parse_any(text, name);
    });
}

Status check_preset_file(const std::filesystem::path& file, const authoring::PictureCheck& check_picture) {
    return authoring::read_with(file, [&](std::string_view text, const std::filesystem::path& name) {
        return authoring::parse_any(text, name, authoring::Wanted::either, check_picture);
    });
}

} // namespace stillframe
