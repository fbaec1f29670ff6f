#include "authoring/spirv.hpp"

#include "base/text.hpp"

#include <glslang/SPIRV/spirv.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace stillframe::authoring {
namespace {

using Instruction = std::span<const std::uint32_t>;

constexpr std::size_t header_words = 5;
constexpr std::size_t id_bound_word = 3;

std::vector<Instruction> instructions_of(std::span<const std::uint32_t> spirv) {
    std::vector<Instruction> instructions;
    for (std::size_t at = header_words; at < spirv.size(); at += instructions.back().size()) {
        instructions.push_back(spirv.subspan(at, spirv[at] >> spv::WordCountShift));
    }
    return instructions;
}

spv::Op op_of(Instruction instruction) {
    return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

/// A string's first letter is in the lowest byte of its first word.
std::string text_of(std::span<const std::uint32_t> words) {
    std::string text;
    for (std::size_t i = 0; i < words.size() * 4; ++i) {
        text += static_cast<char>(words[i / 4] >> (i % 4 * 8));
    }
    return text.substr(0, text.find('\0'));
}

class MemberFinder {
public:
    explicit MemberFinder(std::span<const std::uint32_t> spirv) {
        for (const Instruction code : instructions_of(spirv)) {
            const spv::Op op = op_of(code);
            if (op >= spv::OpTypeBool && op <= spv::OpTypeStruct) {
                definitions_[code[1]] = code;
            } else if (op == spv::OpConstant) {
                constants_[code[2]] = code[3];
            } else if (op == spv::OpName && text_of(code.subspan(2)) == parameter_block) {
                block_ = code[1];
            } else if (op == spv::OpMemberName) {
                names_[{code[1], code[2]}] = text_of(code.subspan(3));
            } else if (op == spv::OpMemberDecorate && code[3] == spv::DecorationOffset) {
                offsets_[{code[1], code[2]}] = code[4];
            } else if (op == spv::OpDecorate && code[2] == spv::DecorationArrayStride) {
                strides_[code[1]] = code[3];
            }
        }
    }

    Result<std::vector<Member>> run() && {
        const Status status = definitions_.contains(block_) ? add(block_, "", 0) : Status();
        return status ? Result<std::vector<Member>>(std::move(found_)) : status.error();
    }

private:
    using Field = std::pair<std::uint32_t, std::uint32_t>;

    Status add(std::uint32_t type, const std::string& name, std::uint32_t offset) {
        constexpr std::uint32_t std140_column_stride = 16;
        const Instruction code = definitions_[type];
        switch (op_of(code)) {
        case spv::OpTypeStruct: return add_fields(code, name.empty() ? "" : name + ".", offset);
        case spv::OpTypeArray: return add_elements(code[2], constants_[code[3]], strides_[type], name, offset);
        case spv::OpTypeMatrix: return add_elements(code[2], code[3], std140_column_stride, name, offset);
        case spv::OpTypeVector: return add_numbers(definitions_[code[2]], code[3], name, offset);
        default: return add_numbers(code, 1, name, offset);
        }
    }

    Status add_fields(Instruction code, const std::string& prefix, std::uint32_t offset) {
        Status status;
        for (std::uint32_t i = 0; status && i + 2 < code.size(); ++i) {
            status = add(code[i + 2], prefix + names_[{code[1], i}], offset + offsets_[{code[1], i}]);
        }
        return status;
    }

    Status add_elements(std::uint32_t type, std::uint32_t count, std::uint32_t stride, const std::string& name,
                        std::uint32_t offset) {
        Status status;
        for (std::uint32_t i = 0; status && i < count; ++i) {
            status = add(type, name + "[" + base::to_text(i) + "]", offset + i * stride);
        }
        return status;
    }

    Status add_numbers(Instruction scalar, std::uint32_t count, const std::string& name, std::uint32_t offset) {
        const bool is_number =
            (op_of(scalar) == spv::OpTypeFloat || op_of(scalar) == spv::OpTypeInt) && scalar[2] == 32;
        // A sampler2D is a struct of effect_webgl.glsl.
        if (!is_number || name.ends_with("._index")) {
            return base::make_error(ErrorCode::shader, "the uniform '", name.substr(0, name.find('.')),
                                    "' must be made of floats, ints and bools alone");
        }
        if (offset + count * sizeof(float) > max_parameter_bytes) {
            return base::make_error(ErrorCode::shader, "the uniform '", name, "' lies beyond the ", max_parameter_bytes,
                                    " bytes that parameters may fill");
        }
        // In a block, a bool is stored as an unsigned int.
        const ScalarType type = op_of(scalar) == spv::OpTypeFloat ? ScalarType::real
                                : scalar[3] != 0                  ? ScalarType::integer
                                                                  : ScalarType::boolean;
        found_.push_back({name, type, count, offset});
        return {};
    }

    std::uint32_t block_ = 0;
    std::map<std::uint32_t, Instruction> definitions_;
    std::map<std::uint32_t, std::uint32_t> constants_;
    std::map<std::uint32_t, std::uint32_t> strides_;
    std::map<Field, std::string> names_;
    std::map<Field, std::uint32_t> offsets_;
    std::vector<Member> found_;
};

/// Of each type of array or struct.
using Parts = std::map<std::uint32_t, std::uint64_t>;

Parts count_parts(std::span<const Instruction> instructions) {
    std::map<std::uint32_t, std::uint64_t> constants;
    Parts parts;
    const auto parts_of = [&](std::uint32_t type) { return std::max<std::uint64_t>(parts[type], 1); };
    for (const Instruction code : instructions) {
        if (op_of(code) == spv::OpConstant) {
            constants[code[2]] = code[3];
        } else if (op_of(code) == spv::OpTypeArray) {
            parts[code[1]] = parts_of(code[2]) * constants[code[3]];
        } else if (op_of(code) == spv::OpTypeStruct) {
            for (const std::uint32_t member : code.subspan(2)) {
                parts[code[1]] += parts_of(member);
            }
        }
    }
    return parts;
}

/// glslang takes a constant apart to compare it, and SPIRV-Cross spells out all of it for each part that is taken.
bool compares_huge_constants(std::span<const Instruction> instructions, const Parts& parts) {
    std::map<std::uint32_t, std::uint64_t> constants;
    std::uint64_t spelled = 0;
    for (const Instruction code : instructions) {
        if (op_of(code) == spv::OpConstantComposite && parts.contains(code[1])) {
            constants[code[2]] = parts.at(code[1]);
        } else if (op_of(code) == spv::OpCompositeExtract && constants.contains(code[3])) {
            spelled += constants[code[3]];
        }
    }
    return spelled > max_compared_constant_parts * max_compared_constant_parts;
}

struct Function {
    /// Includes those of the callees that have left the list.
    std::uint64_t instructions = 0;
    std::vector<std::uint32_t> callees{};
};

/// Stops counting just past the limit. glslang has refused recursion.
std::uint64_t inlined_size(std::map<std::uint32_t, Function>& functions, Function& function) {
    for (const std::uint32_t callee : std::exchange(function.callees, {})) {
        function.instructions += inlined_size(functions, functions[callee]);
    }
    return std::min(function.instructions, max_inlined_instructions + 1);
}

bool has_huge_function(std::span<const Instruction> instructions) {
    std::map<std::uint32_t, Function> functions;
    std::uint32_t current = 0;
    std::uint32_t entry = 0;
    for (const Instruction code : instructions) {
        entry = op_of(code) == spv::OpEntryPoint ? code[2] : entry;
        current = op_of(code) == spv::OpFunction ? code[2] : current;
        ++functions[current].instructions;
        if (op_of(code) == spv::OpFunctionCall) {
            functions[current].callees.push_back(code[3]);
        }
    }
    return inlined_size(functions, functions[entry]) > max_inlined_instructions;
}

} // namespace

Status check_size(std::span<const std::uint32_t> spirv) {
    const std::vector<Instruction> instructions = instructions_of(spirv);
    const Parts parts = count_parts(instructions);
    if (std::ranges::any_of(parts, [](const auto& type) { return type.second > max_variable_parts; })) {
        return base::make_error(ErrorCode::shader, "an array or a struct may have at most ", max_variable_parts,
                                " elements in all");
    }
    if (compares_huge_constants(instructions, parts)) {
        return base::make_error(ErrorCode::shader,
                                "comparing with constant arrays and structs may take at most the work of one array of ",
                                max_compared_constant_parts, " elements; use a loop");
    }
    if (has_huge_function(instructions)) {
        return base::make_error(ErrorCode::shader, "an effect may have at most ", max_inlined_instructions,
                                " instructions, counting a function's once for each call");
    }
    return {};
}

Result<std::vector<Member>> find_members(std::span<const std::uint32_t> spirv) {
    return MemberFinder(spirv).run();
}

std::vector<std::uint32_t> initialise_zeroes(const std::vector<std::uint32_t>& spirv) {
    const std::vector<Instruction> instructions = instructions_of(spirv);
    std::vector<std::uint32_t> result(spirv.begin(), spirv.begin() + header_words);
    std::set<std::uint32_t> variables;
    const auto is_zero = [&](Instruction code) {
        return op_of(code) == spv::OpVariable && code.size() == 4 && variables.contains(code[2]);
    };
    // The id of a null constant for each type of pointer that needs one.
    std::map<std::uint32_t, std::uint32_t> nulls;
    for (const Instruction code : instructions) {
        if (op_of(code) == spv::OpName && text_of(code.subspan(2)).starts_with(zero_prefix)) {
            variables.insert(code[1]);
        } else if (is_zero(code) && !nulls.contains(code[1])) {
            nulls[code[1]] = result[id_bound_word]++;
        }
    }
    for (const Instruction code : instructions) {
        if (is_zero(code)) {
            result.insert(result.end(),
                          {5U << spv::WordCountShift | spv::OpVariable, code[1], code[2], code[3], nulls[code[1]]});
            continue;
        }
        result.insert(result.end(), code.begin(), code.end());
        if (op_of(code) == spv::OpTypePointer && nulls.contains(code[1])) {
            result.insert(result.end(), {3U << spv::WordCountShift | spv::OpConstantNull, code[3], nulls[code[1]]});
        }
    }
    return result;
}

} // namespace stillframe::authoring
