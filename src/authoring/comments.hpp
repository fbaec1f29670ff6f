// Takes the descriptions of an effect and its parameters from their comments.
#pragma once

#include "authoring/tokens.hpp"

#include <span>
#include <string>

namespace stillframe::authoring {

/// Without its markers, and the spaces within them.
std::string_view inside_of(const Token& comment);

/// One line, without the punctuation that parts it from a default.
std::string to_description(std::string_view words);

/// From the comments on the lines just above `tokens[index]`, unless they open the file.
std::string describe_from_above(std::span<const Token> tokens, std::size_t index);

/// The first paragraph of the comments that open the file, without credits.
std::string describe_effect(std::span<const Token> tokens);

} // namespace stillframe::authoring
