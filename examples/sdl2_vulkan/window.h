// An SDL2 window with a Vulkan swapchain, as any small program has. Stillframe has no part in it.
// A failure ends the program.
#pragma once

#include <SDL.h>
#include <vulkan/vulkan_core.h>

enum { MAX_SWAPCHAIN_IMAGES = 16 };

typedef struct {
    VkImage image;
    VkImageView view;
    VkFramebuffer framebuffer;
    VkSemaphore rendered;
} SwapchainImage;

typedef struct {
    SDL_Window* sdl;
    VkInstance instance;
    VkSurfaceKHR surface;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;

    VkFormat format;
    VkImageUsageFlags usage;
    VkExtent2D extent;
    VkRenderPass pass;
    VkSwapchainKHR swapchain; ///< Null while it has to be made again.
    SwapchainImage images[MAX_SWAPCHAIN_IMAGES];
    uint32_t image_count;
    uint32_t current;

    VkCommandPool pool;
    VkCommandBuffer commands;
    VkSemaphore acquired;
    VkFence finished;
} Window;

Window open_window(const char* title, int width, int height);
void close_window(Window* window);

/// Begins `commands` for the image at `current`. Returns false if there is nothing to draw to.
bool begin_frame(Window* window);
/// Records a box on a plain background, and leaves the image in PRESENT_SRC_KHR.
void draw_box(const Window* window, VkClearColorValue background, VkClearColorValue color, VkRect2D box);
void submit_and_present(Window* window);
