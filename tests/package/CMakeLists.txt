foreach(way install deb fetch windows)
    add_test(NAME package_${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${way} "${PROJECT_BINARY_DIR}")
endforeach()
# Both write the build folder's list of installed files.
set_tests_properties(package_install package_deb PROPERTIES RESOURCE_LOCK install_manifest)

# The game's sources are compiled here too, for the warnings and for clang-tidy.
add_library(package_game OBJECT game/game.cpp game/in_c.c game/tool.cpp)
stillframe_target(package_game)
stillframe_engine_standards(package_game)
stillframe_embed_effects(package_game NAMESPACE game NAME game_effects FILES game/stripes.glsl)
target_compile_definitions(package_game PRIVATE GAME_HAS_OPENGL)
target_link_libraries(package_game PRIVATE stillframe::vulkan)
