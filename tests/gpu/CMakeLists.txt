stillframe_test(gpu_tests effects_test.cpp freeze_test.cpp play_test.cpp read_test.cpp refusal_test.cpp
                showpiece_test.cpp teardown_test.cpp)
target_link_libraries(gpu_tests PRIVATE stillframe_test_host stillframe::authoring)
set_source_files_properties(effects_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS EFFECTS_FOLDER="${PROJECT_SOURCE_DIR}/effects")

stillframe_test_on(gpu_tests opengl33)
# How the effects look does not depend on the kind of context.
foreach(driver opengl compatibility es)
    stillframe_test_on(gpu_tests ${driver} EXCEPT Effects.* Showpieces.*)
endforeach()

# It passes over every pixel of thousands of pictures.
set_source_files_properties(effects_test.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
