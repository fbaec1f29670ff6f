find_package(SPIRV-Tools CONFIG REQUIRED)

stillframe_test(authoring_test compile_effect_test.cpp preset_file_test.cpp)
stillframe_embed_effects(authoring_test NAMESPACE test::embedded NAME embedded_effects FILES tinted.glsl plain.glsl)
target_compile_definitions(authoring_test PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                                                  SAMPLE_FOLDER="${PROJECT_SOURCE_DIR}/presets")
target_link_libraries(authoring_test PRIVATE stillframe::authoring SPIRV-Tools-static)

stillframe_program(embedded_game embedded_game.cpp)
stillframe_embed_effects(embedded_game NAMESPACE game NAME game_effects FILES "${PROJECT_SOURCE_DIR}/presets/ripple.glsl")
target_link_libraries(embedded_game PRIVATE stillframe::play)
add_test(NAME embedded_game COMMAND "${CMAKE_COMMAND}" "-DGAME=$<TARGET_FILE:embedded_game>"
                                    "-DCONTROL=$<TARGET_FILE:authoring_test>"
                                    -P "${CMAKE_CURRENT_SOURCE_DIR}/lacks_glslang.cmake")
