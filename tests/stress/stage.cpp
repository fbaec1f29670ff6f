#include "stress/stage.hpp"

#include "stress/fake_stage.hpp"
#include "stress/opengl_stage.hpp"
#include "stress/vulkan_stage.hpp"

// The drivers and the validation layer are not instrumented, so the sanitizers cannot judge what happens inside them.
// NOLINTBEGIN(readability-identifier-naming): the sanitizers' names
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libVkLayer_khronos_validation.so\n";
}

extern "C" const char* __tsan_default_suppressions() {
    return "race:libVkLayer_khronos_validation.so\nrace:libvulkan_lvp.so\nrace:swrast_dri.so\nrace:libgallium\n";
}
// NOLINTEND(readability-identifier-naming)

namespace test {
namespace {

constexpr bool locked = true;
constexpr bool unlocked = false;

template <class Kind, class... Arguments>
StageMaker maker(const char* name, Arguments... arguments) {
    return {name, [=] { return std::make_unique<Kind>(arguments...); }};
}

} // namespace

std::vector<StageMaker> one_stage_each() {
    return {maker<FakeStage>("fake_transfer_queue", sf::ReadPath::staged, true, locked),
            maker<VulkanStage>("vulkan_transfer_queue", setups::transfer_queue, locked),
            maker<OpenGlStage>("opengl_staged", host::GlProfile::core, sf::ReadPath::staged, false)};
}

std::vector<StageMaker> every_stage() {
    std::vector<StageMaker> makers = one_stage_each();
    makers.push_back(maker<FakeStage>("fake_graphics_queue", sf::ReadPath::staged, false, unlocked));
    makers.push_back(maker<FakeStage>("fake_direct", sf::ReadPath::direct, false, locked));
    makers.push_back(maker<VulkanStage>("vulkan_graphics_queue", setups::graphics_queue, unlocked));
    makers.push_back(maker<VulkanStage>("vulkan_machine", setups::machine, locked));
    makers.push_back(maker<OpenGlStage>("opengl_es_baseline", host::GlProfile::es, sf::ReadPath::automatic, true));
    return makers;
}

} // namespace test
