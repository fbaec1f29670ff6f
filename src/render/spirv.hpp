// Reads the SPIR-V of the effect compiler, which is trusted to be well formed. It is unoptimised, and has names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe::render::spirv {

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
inline constexpr std::size_t bound_word = 3;
inline constexpr std::size_t header_words = 5;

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

    explicit Module(Words spirv);

    const std::vector<Instruction>& instructions() const { return instructions_; }
    std::size_t bound() const { return ids_.size(); }
    const Facts& operator[](Word id) const { return ids_[id]; }

    /// The variable that a pointer leads into.
    Word root_of(Word pointer) const;

private:
    void note(const Instruction& instruction);

    std::vector<Instruction> instructions_;
    std::vector<Facts> ids_;
};

} // namespace stillframe::render::spirv
