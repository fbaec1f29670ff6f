// Uses the C API: the player, and saving or the reason why there is none.
#include <stillframe/stillframe.h>

#include <stdio.h>

int main(void) {
    stillframe_error error = {0};
    printf("version: %s\n", stillframe_version());

    stillframe_player* player = stillframe_player_create(NULL, NULL);
    stillframe_preset* preset = stillframe_preset_builtin("shatter", NULL);
    stillframe_player_play(player, preset, NULL, NULL);
    printf("plays: %s\n", stillframe_step_active(stillframe_player_tick(player, 0.01)) ? "yes" : "no");
    stillframe_preset_destroy(preset);
    stillframe_player_destroy(player);

    stillframe_saver* saver = stillframe_saver_create(NULL, &error);
    printf("saves: %s\n", saver != NULL ? "yes" : error.message);
    stillframe_saver_destroy(saver);
}
