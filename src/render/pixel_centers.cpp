#include "render/pixel_centers.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::render::spirv {
namespace {

constexpr Word function_storage = 7;

// Of authoring/effect_prelude.glsl.
constexpr Word from_binding = 2;
constexpr Word to_binding = 3;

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

} // namespace stillframe::render::spirv
