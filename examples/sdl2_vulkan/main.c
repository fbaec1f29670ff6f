// Stillframe in a plain SDL2 and Vulkan program. It freezes one room, swaps in another behind that picture, and opens
// an iris onto it. It saves frozen.png, halfway.png and after.png in the current folder on the way.
// Space does it again, and Escape quits.
#include "window.h"

#include <stillframe/stillframe_vulkan.h>

#include <stdio.h>

typedef struct {
    int room;
    const char* screenshot; ///< To take in the next frame.
    bool failed;
} Game;

static void draw_room(const Window* window, int room) {
    const VkClearColorValue walls[] = {{{0.2F, 0.4F, 0.6F, 1}}, {{0.2F, 0.6F, 0.2F, 1}}};
    const VkClearColorValue orange = {{1, 0.4F, 0, 1}};
    const VkExtent2D box = {window->extent.width / 8, window->extent.height / 4};
    const VkOffset2D corner = {(int32_t)box.width * (room == 0 ? 1 : 6), (int32_t)box.height / 2};
    draw_box(window, walls[room], orange, (VkRect2D){corner, box});
}

static void log_error(void* game, stillframe_code code, const char* message) {
    fprintf(stderr, "%s: %s\n", stillframe_code_name(code), message);
    ((Game*)game)->failed = true;
}

static stillframe_gpu* attach(const Window* window, Game* game, stillframe_error* error) {
    const stillframe_vulkan_host host = {.struct_size = sizeof host,
                                         .get_instance_proc_addr = vkGetInstanceProcAddr,
                                         .instance = window->instance,
                                         .physical_device = window->physical_device,
                                         .device = window->device,
                                         .queue = window->queue,
                                         .queue_family = window->queue_family};
    const stillframe_gpu_options options = {sizeof options, .on_error = log_error, .user = game};
    return stillframe_vulkan_attach(&host, &options, error);
}

static stillframe_vulkan_image screen_of(const Window* window) {
    return (stillframe_vulkan_image){sizeof(stillframe_vulkan_image),
                                     window->images[window->current].image,
                                     window->format,
                                     window->extent,
                                     window->usage,
                                     VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
}

static void change_room(stillframe_player* player, const stillframe_preset* preset) {
    const float halfway = 0.5F;
    const stillframe_play_options options = {sizeof options, .thresholds = &halfway, .threshold_count = 1};
    stillframe_player_change_scene(player, preset, &options, nullptr);
}

static void follow_events(stillframe_player* player, Game* game) {
    stillframe_event event = {sizeof event};
    while (stillframe_player_poll(player, &event, nullptr)) {
        if (event.type == STILLFRAME_EVENT_COVERED) {
            game->room = 1 - game->room;
            game->screenshot = "frozen.png";
            stillframe_player_release(player); // A longer load would take frames, and release when it is done.
        } else if (event.type == STILLFRAME_EVENT_THRESHOLD) {
            game->screenshot = "halfway.png";
        } else if (event.type == STILLFRAME_EVENT_FINISHED && event.outcome == STILLFRAME_OUTCOME_DONE) {
            game->screenshot = "after.png";
        }
    }
}

/// Returns false to quit.
static bool follow_keys(stillframe_player* player, const stillframe_preset* preset) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) {
            return false;
        }
        if (key == SDLK_SPACE && !stillframe_player_blocks_input(player)) {
            change_room(player, preset);
        }
    }
    return true;
}

int main(void) {
    Window window = open_window("Stillframe in SDL2", 640, 360);
    Game game = {0};

    stillframe_error error = {STILLFRAME_OK};
    stillframe_gpu* gpu = attach(&window, &game, &error);
    stillframe_preset* iris = stillframe_preset_builtin("iris", &error);
    stillframe_player* player = stillframe_player_create(nullptr, &error);
    stillframe_saver* saver = stillframe_saver_create(nullptr, &error);
    stillframe_vulkan_image screen = screen_of(&window);
    const bool ready = error.code == STILLFRAME_OK && !stillframe_gpu_warm_up(gpu, iris, &screen, nullptr, &error);

    change_room(player, iris);
    for (Uint64 last = SDL_GetTicks64(); ready && follow_keys(player, iris); SDL_Delay(5)) {
        const Uint64 now = SDL_GetTicks64();
        const stillframe_step* step = stillframe_player_tick(player, (double)(now - last) / 1000);
        last = now;
        follow_events(player, &game);
        if (!begin_frame(&window)) {
            continue;
        }
        draw_room(&window, game.room);

        screen = screen_of(&window);
        stillframe_work* work = stillframe_vulkan_record(gpu, window.commands, nullptr, nullptr);
        stillframe_work_draw(work, step, &screen, nullptr);
        if (game.screenshot != nullptr) {
            stillframe_work_save(work, &screen, saver, game.screenshot, nullptr);
            game.screenshot = nullptr;
        }
        submit_and_present(&window);
        stillframe_vulkan_submitted(work, window.queue, nullptr);
    }

    stillframe_gpu_destroy(gpu); // This finishes the reads, so the saver has them all.
    if (!ready || stillframe_saver_wait(saver, &error)) {
        log_error(&game, error.code, error.message);
    }
    stillframe_saver_destroy(saver);
    stillframe_player_destroy(player);
    stillframe_preset_destroy(iris);
    close_window(&window);
    return game.failed ? 1 : 0;
}
