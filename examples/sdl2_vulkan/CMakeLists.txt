find_package(SDL2 CONFIG REQUIRED)
find_package(Vulkan REQUIRED)

stillframe_program(example-sdl2-vulkan main.c window.c)
target_link_libraries(example-sdl2-vulkan PRIVATE stillframe::c SDL2::SDL2 Vulkan::Vulkan)
