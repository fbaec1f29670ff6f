#pragma once

#include "files.hpp"
#include "gui.hpp"

#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace view {

struct PathQuestion {
    std::string title;
    const char* button = "";
    /// As it starts, and then as typed.
    std::string path{};
    /// Of the files to list.
    std::vector<std::string> extensions{};
    /// What it throws is shown in the dialog, which then stays open.
    std::function<void(const Path&)> on_answer{};
    /// Lays out more widgets.
    std::function<void()> options{};
};

/// Answered by Y or Escape. Enter is no answer, since pressing it twice must not lose anything.
struct Confirmation {
    std::string title;
    std::string detail;
    const char* button = "";
    std::function<void()> on_yes{};
};

/// The one modal dialog. A new question takes its place, even from within an answer.
class Dialog {
public:
    void ask(std::variant<PathQuestion, Confirmation> question) { next_ = std::move(question); }
    bool open() const { return question_ || next_; }
    void lay_out(Key key);

private:
    /// These return whether it is over.
    bool lay_out(PathQuestion& question, Key key);
    bool lay_out(const Confirmation& question, Key key);
    bool list_files(PathQuestion& question);
    bool answer(const std::function<void()>& action);

    std::optional<std::variant<PathQuestion, Confirmation>> question_;
    std::optional<std::variant<PathQuestion, Confirmation>> next_;
    std::string problem_;
    bool wants_focus_ = false;
    std::optional<Path> listed_folder_;
    /// Those of folders end in a slash.
    std::vector<std::string> names_;
};

} // namespace view
