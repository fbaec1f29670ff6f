stillframe_test(vulkan_tests effects_test.cpp freeze_test.cpp lifetime_test.cpp play_test.cpp read_test.cpp refusal_test.cpp
                showpiece_test.cpp)
target_link_libraries(vulkan_tests PRIVATE stillframe_test_support stillframe::authoring stillframe::authoring)
set_source_files_properties(effects_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS EFFECTS_FOLDER="${PROJECT_SOURCE_DIR}/effects")
