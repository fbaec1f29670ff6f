#include "dialog.hpp"

#include "messages.hpp"
#include "widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace view {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_in(const Path& folder, const std::vector<std::string>& extensions) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        std::error_code unknown;
        const std::string name = entry->path().filename();
        const bool is_folder = entry->is_directory(unknown);
        if (!name.starts_with('.') && (is_folder || std::ranges::contains(extensions, extension_of(name)))) {
            names.push_back(is_folder ? name + '/' : name);
        }
    }
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
    names.insert(names.begin(), "../");
    return names;
}

enum class Choice : std::uint8_t { none, yes, cancel };

Choice buttons(const std::string& label, Key key) {
    const ImVec2 size(em(7), 0);
    ImGui::Dummy({0, em(0.3F)});
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - 2 * size.x - ImGui::GetStyle().ItemSpacing.x);
    const bool cancelled = ImGui::Button("Cancel", size) || key.code == GLFW_KEY_ESCAPE;
    ImGui::SameLine();
    return toggle_button(label.c_str(), true, size) ? Choice::yes : cancelled ? Choice::cancel : Choice::none;
}

} // namespace

void Dialog::lay_out(Key key) {
    if (next_) {
        question_ = std::exchange(next_, std::nullopt);
        problem_.clear();
        listed_folder_.reset();
        wants_focus_ = true;
        key = {};
        ImGui::OpenPopup("dialog");
    }
    if (!question_) {
        return;
    }
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(30), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1), em(1)});
    const bool shown =
        ImGui::BeginPopupModal("dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(3);
    if (!shown) {
        question_.reset();
        return;
    }
    if (std::visit([&](auto& question) { return lay_out(question, key); }, *question_)) {
        question_.reset();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

bool Dialog::answer(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        problem_ = error.what();
        cli::tell("{}", error.what());
        wants_focus_ = true;
        return false;
    }
}

bool Dialog::list_files(PathQuestion& question) {
    const Path folder = Path(question.path).parent_path();
    if (listed_folder_ != folder) {
        names_ = names_in(folder, question.extensions);
        listed_folder_ = folder;
    }
    bool picked = false;
    ImGui::BeginChild("files", {0, em(10)}, true);
    for (const std::string& name : names_) {
        ImGui::PushID(name.c_str());
        if (ImGui::Selectable("", Path(question.path).filename() == name, ImGuiSelectableFlags_AllowDoubleClick)) {
            const Path path = (folder / name).lexically_normal();
            // A folder keeps the name that was typed.
            question.path = name.ends_with('/') ? path / Path(question.path).filename() : path;
            picked = !name.ends_with('/') && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        ImGui::SameLine(em(0.75F));
        ImGui::TextUnformatted(name.c_str());
        ImGui::PopID();
    }
    ImGui::EndChild();
    return picked;
}

bool Dialog::lay_out(PathQuestion& question, Key key) {
    ImGui::TextUnformatted(question.title.c_str());
    if (std::exchange(wants_focus_, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##path", "File name", &question.path, ImGuiInputTextFlags_AutoSelectAll);
    const bool picked = list_files(question);
    if (question.options) {
        question.options();
    }
    show_problem(problem_);
    const Choice choice = buttons(question.button, key);
    if (choice != Choice::yes && !picked && key.code != GLFW_KEY_ENTER) {
        return choice == Choice::cancel;
    }
    return answer([&] {
        if (std::error_code absent; !Path(question.path).has_filename() || fs::is_directory(question.path, absent)) {
            throw std::runtime_error("Give the name of a file.");
        }
        question.on_answer(question.path);
    });
}

bool Dialog::lay_out(const Confirmation& question, Key key) {
    ImGui::TextWrapped("%s", question.title.c_str());
    ImGui::PushStyleColor(ImGuiCol_Text, palette::quiet);
    ImGui::TextWrapped("%s", question.detail.c_str());
    ImGui::PopStyleColor();
    show_problem(problem_);
    const Choice choice = buttons(std::string(question.button) + " (Y)", key);
    return choice == Choice::yes || key == Key{GLFW_KEY_Y} ? answer(question.on_yes) : choice == Choice::cancel;
}

} // namespace view
