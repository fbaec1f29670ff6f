find_package(SPIRV-Tools CONFIG REQUIRED)

stillframe_test(authoring_test compile_effect_test.cpp)
stillframe_embed_effects(authoring_test NAMESPACE test::embedded NAME embedded_effects FILES tinted.glsl plain.glsl)
target_compile_definitions(authoring_test PRIVATE SHADER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(authoring_test PRIVATE stillframe::authoring SPIRV-Tools-static)
