# Each example takes an output folder: build/bin/example-screenshot shots
foreach(example data_set loading_screen minimap pause_menu screenshot thumbnail)
    string(REPLACE _ - program example-${example})
    stillframe_program(${program} ${example}.cpp)
    target_link_libraries(${program} PRIVATE stillframe_host stillframe::media)
endforeach()

add_subdirectory(sdl2_vulkan)
