#include "authoring/preprocessor.hpp"

#include "authoring/condition.hpp"
#include "authoring/words.hpp"
#include "base/text.hpp"

#include <stillframe/authoring.hpp>

#include <functional>
#include <map>
#include <utility>

namespace stillframe::authoring {
namespace {

using Tokens = std::vector<Token>;

constexpr std::string_view predefined = "#define __VERSION__ 100\n"
                                        "#define GL_ES 1\n"
                                        "#define GL_FRAGMENT_PRECISION_HIGH 1\n"
                                        "#define GL_OES_standard_derivatives 1\n";
constexpr int deepest_arguments = 64;

struct Macro {
    bool takes_arguments = false;
    /// The position of each.
    std::map<std::string_view, std::size_t> parameters{};
    Tokens body{};
    bool expanding = false;
};

/// A token, or the end of a macro's expansion.
struct Item {
    Token token{};
    Macro* ends = nullptr;
    /// A macro's name within its own expansion stays as it is, for good.
    bool settled = false;
};

using Items = std::vector<Item>;

class Macros {
public:
    bool has(std::string_view name) const { return macros_.contains(name); }
    void remove(std::string_view name) { macros_.erase(name); }

    /// `rest` follows the name.
    void define(const Token& name, Cursor rest) {
        Macro macro{.takes_arguments = touch(name, rest.peek()) && rest.accept("(")};
        while (macro.takes_arguments && !rest.accept(")")) {
            const bool parted = macro.parameters.empty() || rest.accept(",");
            const Token parameter = rest.take();
            if (!parted || parameter.kind != Token::Kind::word ||
                !macro.parameters.emplace(parameter.text, macro.parameters.size()).second) {
                throw Fault{name.line, "the parameters of the macro " + quote(name.text) + " must be distinct names"};
            }
        }
        macro.body.assign(rest.rest().begin(), rest.rest().end());
        if (std::ranges::contains(macro.body, "#", &Token::text)) {
            throw Fault{name.line, "a macro cannot use '#' or '##', which WebGL 1 lacks"};
        }
        const Macro& kept = macros_.emplace(name.text, macro).first->second;
        if (kept.takes_arguments != macro.takes_arguments || kept.parameters != macro.parameters ||
            !std::ranges::equal(kept.body, macro.body, {}, &Token::text, &Token::text)) {
            throw Fault{name.line, "the macro " + quote(name.text) + " is defined already"};
        }
    }

    void expand(std::span<const Token> tokens, Tokens& output) {
        Items items;
        items.reserve(tokens.size());
        for (const Token& token : tokens) {
            items.push_back({token});
        }
        for (const Item& item : expand(std::move(items), 0)) {
            output.push_back(item.token);
        }
    }

private:
    Items expand(Items pending, int depth) {
        std::ranges::reverse(pending);
        Items output;
        while (!pending.empty()) {
            Item item = take(pending);
            const auto found = macros_.find(item.token.text);
            Macro* macro = found != macros_.end() ? &found->second : nullptr;
            item.settled = item.settled || (macro != nullptr && macro->expanding);
            if (macro != nullptr && !item.settled && (!macro->takes_arguments || opens_arguments(pending))) {
                const Items expansion = substitute(item.token, *macro, pending, depth);
                macro->expanding = true;
                pending.push_back({.ends = macro});
                pending.insert(pending.end(), expansion.rbegin(), expansion.rend());
            } else if (item.ends == nullptr) {
                output.push_back(item);
            }
        }
        return output;
    }

    static Item take(Items& pending) {
        const Item item = pending.back();
        pending.pop_back();
        if (item.ends != nullptr) {
            item.ends->expanding = false;
        }
        return item;
    }

    static bool is_code(const Item& item) { return item.ends == nullptr && item.token.kind != Token::Kind::comment; }

    static bool opens_arguments(const Items& pending) {
        const auto next = std::ranges::find_if(pending.rbegin(), pending.rend(), is_code);
        return next != pending.rend() && next->token.text == "(";
    }

    std::vector<Items> take_arguments(const Token& name, Items& pending) {
        std::vector<Items> arguments;
        for (int open = 0; !pending.empty();) {
            const Item item = take(pending);
            if (!is_code(item)) {
                continue;
            }
            const std::string_view text = item.token.text;
            charge(item.token, name);
            open += static_cast<int>(text == "(") - static_cast<int>(text == ")");
            if (open == 0) {
                return arguments;
            }
            if (open == 1 && (text == "(" || text == ",")) {
                arguments.emplace_back();
            } else {
                arguments.back().push_back(item);
            }
        }
        throw Fault{name.line, "the arguments of the macro " + quote(name.text) + " do not end"};
    }

    Items substitute(const Token& name, const Macro& macro, Items& pending, int depth) {
        std::vector<Items> arguments = macro.takes_arguments ? take_arguments(name, pending) : std::vector<Items>();
        const bool none = arguments.size() == 1 && arguments[0].empty() && macro.parameters.empty();
        if (!none && arguments.size() != macro.parameters.size()) {
            throw Fault{name.line, "the macro " + quote(name.text) + " takes " + shortest(macro.parameters.size()) +
                                       " arguments, not " + shortest(arguments.size())};
        }
        if (depth > deepest_arguments) {
            throw Fault{name.line, "macros may nest at most " + shortest(deepest_arguments) + " deep in arguments"};
        }
        for (Items& argument : arguments) {
            argument = expand(std::move(argument), depth + 1);
        }
        Items expansion;
        for (const Token& token : macro.body) {
            charge(token, name);
            const auto parameter = macro.parameters.find(token.text);
            if (parameter == macro.parameters.end()) {
                expansion.push_back({{token.kind, token.text, name.line}});
                continue;
            }
            for (const Item& item : arguments[parameter->second]) {
                charge(expansion.emplace_back(item).token, name);
            }
        }
        return expansion;
    }

    /// Every level counts, since macros that end in nothing still take time.
    void charge(const Token& token, const Token& use) {
        spent_ += token.text.size();
        if (spent_ > max_effect_macro_bytes) {
            throw Fault{use.line, "macros may expand to at most " + shortest(max_effect_macro_bytes) + " bytes in all"};
        }
    }

    std::map<std::string_view, Macro> macros_;
    std::size_t spent_ = 0;
};

class Preprocessor {
public:
    Tokens run(std::span<const Token> tokens) {
        while (!tokens.empty()) {
            const bool is_directive = tokens.front().in_directive;
            const auto end = std::find_if(tokens.begin() + 1, tokens.end(), [&](const Token& token) {
                return token.opens_directive || token.in_directive != is_directive;
            });
            const std::span part(tokens.begin(), end);
            if (is_directive) {
                obey(part);
            } else if (live()) {
                if (const auto stray = std::ranges::find(part, "#", &Token::text); stray != part.end()) {
                    throw Fault{stray->line, "a '#' must come first on its line"};
                }
                macros_.expand(part, output_);
            }
            tokens = {end, tokens.end()};
        }
        if (!branches_.empty()) {
            throw Fault{branches_.back().line, "the '#if' has no '#endif'"};
        }
        // glslang would join the lines, and so read other tokens than those that are checked.
        std::erase_if(output_, [](const Token& token) { return token.text == "\\"; });
        return std::exchange(output_, {});
    }

private:
    struct Branch {
        int line;
        bool live = false;
        /// No later branch of the same `#if` can be taken.
        bool decided = false;
        bool is_else = false;
    };

    bool live() const { return branches_.empty() || branches_.back().live; }

    void obey(std::span<const Token> directive) {
        line_ = directive.front().line;
        Tokens words;
        for (Token token : directive.subspan(1)) {
            if (token.kind != Token::Kind::comment && token.text != "\\") {
                token.line = line_;
                words.push_back(token);
            }
        }
        output_.push_back(directive.front());
        Cursor rest(words);
        const std::string_view name = rest.take().text;
        if (branch(name, rest) || !live()) {
            return;
        }
        if (name == "define") {
            const Token macro = take_name(rest);
            macros_.define(macro, rest);
        } else if (name == "undef") {
            macros_.remove(take_name(rest).text);
        } else if (name == "include" || name == "extension") {
            // GLSL 4.50 has derivatives built in, and does not know that extension.
            if (rest.peek().text != "GL_OES_standard_derivatives") {
                output_.insert(output_.end(), words.begin(), words.end());
            }
        } else if (name == "version") {
            if (rest.peek().text != "100") {
                throw Fault{line_, "remove the '#version' line: an effect is part of a WebGL 1 shader"};
            }
        } else if (name == "error") {
            throw Fault{line_, "#error " + quote(base::join(rest.rest(), " ", std::mem_fn(&Token::text)))};
        } else if (!name.empty() && name != "pragma" && name != "line") {
            throw Fault{line_, "there is no directive " + quote(name)};
        }
    }

    /// Returns false unless the directive is part of a conditional.
    bool branch(std::string_view name, Cursor rest) {
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            branches_.push_back({.line = line_, .decided = !live()});
        } else if (name != "elif" && name != "else" && name != "endif") {
            return false;
        } else if (branches_.empty() || (branches_.back().is_else && name != "endif")) {
            throw Fault{line_, "the '#" + std::string(name) + "' has no '#if'"};
        }
        if (name == "endif") {
            branches_.pop_back();
            return true;
        }
        Branch& last = branches_.back();
        last.is_else = name == "else";
        last.live = !last.decided && (last.is_else || holds(name, rest));
        last.decided = last.decided || last.live;
        return true;
    }

    bool holds(std::string_view directive, Cursor rest) {
        if (directive.ends_with("def")) {
            return macros_.has(take_name(rest).text) == (directive == "ifdef");
        }
        Tokens asked;
        while (!rest.rest().empty()) {
            asked.push_back(rest.accept("defined") ? answer_defined(rest) : rest.take());
        }
        Tokens expanded;
        macros_.expand(asked, expanded);
        const std::optional<std::int32_t> result = evaluate_integer(expanded);
        if (!result) {
            throw Fault{line_, "the condition must be an expression of integers that does not divide by zero"};
        }
        return *result != 0;
    }

    Token answer_defined(Cursor& rest) const {
        const bool bracketed = rest.accept("(");
        const bool found = macros_.has(take_name(rest).text);
        if (bracketed && !rest.accept(")")) {
            throw Fault{line_, "expected ')' after the name of a macro"};
        }
        return {Token::Kind::number, found ? "1" : "0", line_};
    }

    Token take_name(Cursor& rest) const {
        if (rest.peek().kind != Token::Kind::word) {
            throw Fault{line_, "expected the name of a macro"};
        }
        return rest.take();
    }

    Macros macros_;
    std::vector<Branch> branches_;
    Tokens output_;
    int line_ = 0;
};

} // namespace

Result<Tokens> preprocess(std::span<const Token> tokens, std::string_view file) {
    try {
        Preprocessor preprocessor;
        preprocessor.run(tokenize(predefined));
        return preprocessor.run(tokens);
    } catch (const Fault& fault) {
        return error_at(file, fault.line, fault.what);
    }
}

} // namespace stillframe::authoring
