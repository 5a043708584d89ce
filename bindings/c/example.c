// Generates a farm, shoots a wall, and lets the AI fight there.
// Usage: example project.loft map.json
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loftworks.h"

static int32_t checked(int32_t result) {
    if (result == LW_FAILED) {
        uint8_t message[1000] = {0};
        lw_error(message, sizeof message - 1);
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
    return result;
}

// Frees the answer. The caller frees the text.
static char *text_of(int32_t answer) {
    int32_t length = checked(lw_read_bytes(checked(answer), NULL, 0));
    char *text = calloc(length + 1, 1);
    lw_read_bytes(answer, (uint8_t *)text, length);
    lw_free(answer);
    return text;
}

static FILE *opened(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

static int32_t load_project(const char *path) {
    FILE *file = opened(path, "rb");
    fseek(file, 0, SEEK_END);
    int32_t length = (int32_t)ftell(file);
    rewind(file);
    uint8_t *bytes = malloc(length);
    int32_t project = checked(lw_project_load(bytes, (int32_t)fread(bytes, 1, length, file)));
    free(bytes);
    fclose(file);
    return project;
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("Usage: example project.loft map.json\n", stderr);
        return 2;
    }
    int32_t project = load_project(arguments[1]);
    int32_t map = checked(lw_map_generate(project, "farm", NULL, 7, 0, 0));
    char *saved = text_of(lw_save(map));
    FILE *file = opened(arguments[2], "wb");
    fputs(saved, file);
    fclose(file);
    free(saved);
    printf("parts %d\n", checked(lw_read_parts(map, NULL, 0)));
    int32_t battle = checked(lw_battle_start(project, map, 1, NULL, NULL, NULL));

    // East along the middle of row 14, halfway up level 1.
    int32_t ray[LW_RAY] = {128, 3712, 576, 12672, 3712, 576};
    int32_t hit[LW_HIT];
    checked(lw_map_trace(map, LW_SHOT, ray, 1, hit));
    printf("hit %d,%d,%d slot %d\n", hit[3], hit[4], hit[5], hit[6]);
    int32_t aftermath = checked(lw_map_fire(map, project, "rocket", ray, hit, 3, NULL, 0));
    printf("changed %d\n", checked(lw_read_parts(aftermath, NULL, 0)));
    lw_free(aftermath);

    // A game would take one side's contexts from its player.
    while (checked(lw_battle_turn(battle)) != 2) {
        char *context = text_of(lw_battle_suggest(battle));
        lw_free(checked(lw_battle_submit(battle, context)));
        free(context);
    }
    char *state = text_of(lw_describe(battle));
    const char *hash = strstr(state, "\"hash\":\"") + strlen("\"hash\":\"");
    printf("hash %.*s\n", (int)strcspn(hash, "\""), hash);
    free(state);

    lw_free(battle);
    lw_free(map);
    lw_free(project);
    printf("handles %d\n", lw_live_handles());
    return 0;
}
