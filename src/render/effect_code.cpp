#include "render/effect_code.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

namespace stillframe::render {
namespace {

using Word = std::uint32_t;
using Words = std::span<const Word>;

// From the SPIR-V specification. A game builds this file without its headers.
// NOLINTNEXTLINE(performance-enum-size): it also holds the opcodes that have no name here.
enum class Op : std::uint16_t {
    none = 0,
    name = 5,
    extended = 12,
    type_int = 21,
    type_float = 22,
    type_vector = 23,
    type_struct = 30,
    type_pointer = 32,
    constant = 43,
    constant_composite = 44,
    function = 54,
    function_parameter = 55,
    function_call = 57,
    variable = 59,
    load = 61,
    store = 62,
    access_chain = 65,
    decorate = 71,
    member_decorate = 72,
    copy_object = 83,
    sample_implicit_lod = 87,
    sample_explicit_lod = 88,
};
constexpr std::size_t bound_word = 3;
constexpr std::size_t header_words = 5;
constexpr Word function_storage = 7;
constexpr Word binding_decoration = 33;
constexpr Word offset_decoration = 35;

// Of authoring/effect_prelude.glsl.
constexpr Word draw_binding = 0;
constexpr Word parameter_binding = 1;
constexpr Word from_binding = 2;
constexpr Word to_binding = 3;

void append(std::vector<Word>& code, Op op, Words operands) {
    code.push_back(static_cast<Word>(operands.size() + 1) << 16 | static_cast<Word>(op));
    code.insert(code.end(), operands.begin(), operands.end());
}

struct Instruction {
    Op op = Op::none;
    Words operands{};
    Word function = 0; ///< That it is in.
};

class Module {
public:
    /// What is known of an id.
    struct Facts {
        Instruction definition{};
        std::string_view name{};
        std::optional<Word> binding{};
        std::vector<Word> offsets{};    ///< Of a struct's members.
        std::vector<Word> parameters{}; ///< Of a function.
    };

    explicit Module(Words spirv) : ids_(spirv[bound_word]) {
        Word function = 0;
        for (std::size_t at = header_words; at < spirv.size(); at += spirv[at] >> 16) {
            const auto op = static_cast<Op>(spirv[at] & 0xffffU);
            function = op == Op::function ? spirv[at + 2] : function;
            note(instructions_.emplace_back(Instruction{op, spirv.subspan(at + 1, (spirv[at] >> 16) - 1), function}));
        }
    }

    const std::vector<Instruction>& instructions() const { return instructions_; }
    std::size_t bound() const { return ids_.size(); }
    const Facts& operator[](Word id) const { return ids_[id]; }

    /// The variable that a pointer leads into.
    Word root_of(Word pointer) const {
        const Instruction& made = ids_[pointer].definition;
        return made.op == Op::access_chain ? root_of(made.operands[2]) : pointer;
    }

private:
    void note(const Instruction& instruction) {
        const Words words = instruction.operands;
        switch (instruction.op) {
        case Op::name: ids_[words[0]].name = reinterpret_cast<const char*>(&words[1]); break;
        case Op::decorate:
            if (words[1] == binding_decoration) {
                ids_[words[0]].binding = words[2];
            }
            break;
        case Op::member_decorate:
            if (words[2] == offset_decoration) {
                std::vector<Word>& offsets = ids_[words[0]].offsets;
                offsets.resize(std::max<std::size_t>(offsets.size(), words[1] + 1));
                offsets[words[1]] = words[3];
            }
            break;
        case Op::type_int:
        case Op::type_float:
        case Op::type_vector:
        case Op::type_struct:
        case Op::type_pointer: ids_[words[0]].definition = instruction; break;
        case Op::function_parameter: ids_[instruction.function].parameters.push_back(words[1]); [[fallthrough]];
        case Op::constant:
        case Op::variable:
        case Op::load:
        case Op::access_chain: ids_[words[1]].definition = instruction; break;
        default: break;
        }
    }

    std::vector<Instruction> instructions_;
    std::vector<Facts> ids_;
};

/// Finds the ids that hold nothing but the centre of a pixel: the uv that `main` passes to `transition`, or a result of
/// `_centerOf`. It starts from all that could, and strikes out each that anything else can reach.
class PixelCenters {
public:
    explicit PixelCenters(const Module& module) : module_(module), holds_(module.bound()) {
        for (const auto& [op, words, function] : module.instructions()) {
            if (op == Op::load || op == Op::function_parameter ||
                (op == Op::variable && words[2] == function_storage && words.size() == 3)) {
                holds_[words[1]] = true;
            }
            if (op == Op::function_call && module[words[2]].name == "_centerOf(vf2;") {
                holds_[words[1]] = true;
            }
            if (op == Op::function_call && module[function].name == "main" &&
                module[words[2]].name == "transition(vf2;") {
                source_ = words[3];
            }
        }
        while (std::exchange(changed_, false)) {
            for (const Instruction& instruction : module.instructions()) {
                follow(instruction);
            }
        }
    }

    bool held_by(Word id) const { return holds_[id]; }

private:
    void strike(Word id) {
        const Word root = module_.root_of(id);
        changed_ = changed_ || holds_[root];
        holds_[root] = false;
    }

    void follow(const Instruction& instruction) {
        const Words words = instruction.operands;
        if (instruction.op == Op::load && !holds_[words[2]]) {
            strike(words[1]);
        } else if (instruction.op == Op::store && words[0] != source_ && !(holds_[words[0]] && holds_[words[1]])) {
            strike(words[0]);
        } else if (instruction.op == Op::function_call) {
            // A parameter may be a pointer, so values flow both ways.
            const std::vector<Word>& parameters = module_[words[2]].parameters;
            for (std::size_t i = 0; i < parameters.size(); ++i) {
                if (!holds_[parameters[i]] || !holds_[words[3 + i]]) {
                    strike(parameters[i]);
                    strike(words[3 + i]);
                }
            }
        } else if (instruction.op == Op::extended) {
            // modf writes through a pointer.
            for (const Word operand : words.subspan(4)) {
                strike(operand);
            }
        }
    }

    const Module& module_;
    std::vector<bool> holds_;
    Word source_ = 0;
    bool changed_ = true;
};

/// Makes the constants that stand for loads from the two uniform blocks.
class Constants {
public:
    Constants(const Module& module, const Draw& draw)
        : module_(module), draw_(draw), bound_(static_cast<Word>(module.bound())) {}

    /// Empty if the load has to stay.
    std::optional<Word> for_load(Word pointer) {
        const auto place = locate(pointer);
        return place ? make(*place) : std::nullopt;
    }

    const std::vector<Word>& declarations() const { return declarations_; }
    Word bound() const { return bound_; }

private:
    struct Place {
        Word binding;
        Word type;
        std::size_t offset;
    };

    std::optional<Place> part_of(const Place& whole, Word index) const {
        const Module::Facts& type = module_[whole.type];
        if (type.definition.op == Op::type_struct) {
            return Place{whole.binding, type.definition.operands[1 + index], whole.offset + type.offsets[index]};
        }
        if (type.definition.op == Op::type_vector && index < type.definition.operands[2]) {
            return Place{whole.binding, type.definition.operands[1], whole.offset + index * sizeof(Word)};
        }
        return std::nullopt;
    }

    std::optional<Place> locate(Word pointer) const {
        const Module::Facts& facts = module_[pointer];
        const Words words = facts.definition.operands;
        if (facts.binding && (*facts.binding == draw_binding || *facts.binding == parameter_binding)) {
            return Place{*facts.binding, module_[words[0]].definition.operands[2], 0};
        }
        if (facts.definition.op != Op::access_chain) {
            return std::nullopt;
        }
        auto place = locate(words[2]);
        for (const Word index : words.subspan(3)) {
            const Instruction& value = module_[index].definition;
            place = place && value.op == Op::constant ? part_of(*place, value.operands[2]) : std::nullopt;
        }
        return place;
    }

    std::optional<Word> make(const Place& place) {
        const auto& [op, words, function] = module_[place.type].definition;
        if (op == Op::type_int || op == Op::type_float) {
            return make_scalar(place, words[1]);
        }
        if (op != Op::type_vector && op != Op::type_struct) {
            return std::nullopt;
        }
        std::vector<Word> parts(op == Op::type_vector ? words[2] : words.size() - 1);
        for (Word i = 0; i < parts.size(); ++i) {
            const auto part = part_of(place, i);
            const auto made = part ? make(*part) : std::nullopt;
            if (!made) {
                return std::nullopt;
            }
            parts[i] = *made;
        }
        return declare(Op::constant_composite, place.type, std::move(parts));
    }

    std::optional<Word> make_scalar(const Place& place, Word bits) {
        const bool of_draw = place.binding == draw_binding;
        const auto block = of_draw ? std::as_bytes(std::span(&draw_.uniforms, 1)) : draw_.parameters;
        const bool is_progress = of_draw && place.offset == offsetof(DrawUniforms, frame);
        if (is_progress || bits != 8 * sizeof(Word) || place.offset + sizeof(Word) > block.size()) {
            return std::nullopt;
        }
        Word value = 0;
        std::memcpy(&value, &block[place.offset], sizeof(value));
        return declare(Op::constant, place.type, {value});
    }

    Word declare(Op op, Word type, std::vector<Word> operands) {
        operands.insert(operands.begin(), {type, bound_});
        append(declarations_, op, operands);
        return bound_++;
    }

    const Module& module_;
    const Draw& draw_;
    Word bound_;
    std::vector<Word> declarations_;
};

} // namespace

std::array<bool, 2> samples_pixel_centers(Words spirv) {
    if (spirv.empty()) {
        return {};
    }
    const Module module(spirv);
    const PixelCenters centers(module);
    const auto only_centers = [&](Word binding, std::string_view getter) {
        const auto is_end = [&](Word id) { return module[id].binding == binding; };
        return std::ranges::all_of(module.instructions(), [&](const Instruction& instruction) {
            const auto& [op, words, function] = instruction;
            const bool uses_it =
                (op == Op::load && is_end(words[2])) || (op == Op::function_call && std::ranges::any_of(words, is_end));
            const Module::Facts& user = module[function];
            return !uses_it || (user.name == getter && centers.held_by(user.parameters[0]));
        });
    };
    return {only_centers(from_binding, "getFromColor(vf2;"), only_centers(to_binding, "getToColor(vf2;")};
}

std::vector<Word> specialize(Words spirv, const Draw& draw) {
    if (spirv.empty()) {
        return {};
    }
    const Module module(spirv);
    Constants constants(module, draw);
    std::vector<Word> code(spirv.begin(), spirv.begin() + header_words);
    std::vector<Word> functions;
    for (const auto& [op, words, function] : module.instructions()) {
        std::vector<Word>& part = function == 0 ? code : functions;
        if (const auto constant = op == Op::load ? constants.for_load(words[2]) : std::nullopt) {
            append(part, Op::copy_object, std::array{words[0], words[1], *constant});
        } else if (op == Op::sample_explicit_lod && module[function].name.starts_with("_sample")) {
            // The prelude's textures have one level and one filter, so no derivative can change the result. Told a
            // level, a software driver looks it up for each pixel.
            append(part, Op::sample_implicit_lod, words.first(4));
        } else {
            append(part, op, words);
        }
    }
    code[bound_word] = constants.bound();
    code.insert(code.end(), constants.declarations().begin(), constants.declarations().end());
    code.insert(code.end(), functions.begin(), functions.end());
    return code;
}

} // namespace stillframe::render
