#include "render/spirv.hpp"

#include <algorithm>

namespace stillframe::render::spirv {
namespace {

constexpr Word binding_decoration = 33;
constexpr Word offset_decoration = 35;

} // namespace

Module::Module(Words spirv) : ids_(spirv[bound_word]) {
    Word function = 0;
    for (std::size_t at = header_words; at < spirv.size(); at += spirv[at] >> 16) {
        const auto op = static_cast<Op>(spirv[at] & 0xffffU);
        function = op == Op::function ? spirv[at + 2] : function;
        note(instructions_.emplace_back(Instruction{op, spirv.subspan(at + 1, (spirv[at] >> 16) - 1), function}));
    }
}

Word Module::root_of(Word pointer) const {
    const Instruction& made = ids_[pointer].definition;
    return made.op == Op::access_chain ? root_of(made.operands[2]) : pointer;
}

void Module::note(const Instruction& instruction) {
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

} // namespace stillframe::render::spirv
