#include "render/specialize.hpp"

#include <array>
#include <cstring>
#include <utility>

namespace stillframe::render::spirv {
namespace {

// Of authoring/effect_prelude.glsl.
constexpr Word draw_binding = 0;
constexpr Word parameter_binding = 1;

void append(std::vector<Word>& code, Op op, Words operands) {
    code.push_back(static_cast<Word>(operands.size() + 1) << 16 | static_cast<Word>(op));
    code.insert(code.end(), operands.begin(), operands.end());
}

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

std::vector<Word> specialize(Words spirv, const Draw& draw) {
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

std::uint64_t hash_of_constants(const Draw& draw) {
    DrawUniforms constants = draw.uniforms;
    constants.frame[0] = 0;
    const std::span<const std::byte> uniforms = std::as_bytes(std::span(&constants, 1));
    std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a.
    for (const std::span<const std::byte> block : {uniforms, draw.parameters}) {
        for (const std::byte byte : block) {
            hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
        }
    }
    return hash;
}

} // namespace stillframe::render::spirv
