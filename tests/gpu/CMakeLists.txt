stillframe_test(gpu_tests effects_test.cpp freeze_test.cpp play_test.cpp read_test.cpp refusal_test.cpp
                showpiece_test.cpp teardown_test.cpp)
target_link_libraries(gpu_tests PRIVATE stillframe_test_host stillframe::authoring)
set_source_files_properties(effects_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS EFFECTS_FOLDER="${PROJECT_SOURCE_DIR}/effects")

# How the effects look is checked on Vulkan, and tests/opengl holds OpenGL to the same pixels.
stillframe_test_on(gpu_tests opengl33 EXCEPT Effects.Meet* Effects.Change* Effects.Keep* Effects.Heed* Effects.Plain*
                   Effects.Shatter* Showpieces.*)
foreach(driver opengl compatibility es)
    stillframe_test_on(gpu_tests ${driver} EXCEPT Effects.* Showpieces.*)
endforeach()

# It passes over every pixel of thousands of pictures.
set_source_files_properties(effects_test.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
                            SKIP_PRECOMPILE_HEADERS ON)
