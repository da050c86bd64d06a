/* Usage: two_threads FILE OPTIONS FILE OPTIONS. Each thread converts its file again and again, and the last
 * results are printed as fields: a line with the name and length, then the bytes. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unpress.h"

#ifdef LOAD_AT_RUN_TIME /* as Java, Ruby and .NET do it */
#include <dlfcn.h>
static void *library;
#define unpress_convert ((unpress_result *(*)(const void *, size_t, const char *))dlsym(library, "unpress_convert"))
#define unpress_result_free ((void (*)(unpress_result *))dlsym(library, "unpress_result_free"))
#endif

enum { ROUNDS = 20, MOST_BYTES = 1 << 20 };

static void *convert_repeatedly(void *argument) {
    char **job = argument;
    char *bytes = malloc(MOST_BYTES);
    FILE *file = fopen(job[0], "rb");
    size_t length = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    unpress_result *last = NULL;
    for (int round = 0; round < ROUNDS; round++) {
        unpress_result *result = unpress_convert(length ? bytes : NULL, length, *job[1] ? job[1] : NULL);
        if (!result) exit(2);
        if (last && result->output.data && strcmp(last->output.data, result->output.data)) exit(3);
        unpress_result_free(last);
        last = result;
    }
    free(bytes);
    return last;
}

static void show(int thread, const char *name, unpress_buffer buffer) {
    if (!buffer.data) return;
    if (buffer.data[buffer.length]) exit(4);
    printf("%d %s %zu\n", thread, name, buffer.length);
    fwrite(buffer.data, 1, buffer.length, stdout);
}

int main(int count, char **arguments) {
    if (count != 5) return 1;
#ifdef LOAD_AT_RUN_TIME
    if (!(library = dlopen(LOAD_AT_RUN_TIME, RTLD_NOW | RTLD_LOCAL))) return 5;
#endif
    pthread_t threads[2];
    for (int index = 0; index < 2; index++)
        pthread_create(&threads[index], NULL, convert_repeatedly, &arguments[1 + 2 * index]);
    for (int index = 0; index < 2; index++) {
        void *returned;
        pthread_join(threads[index], &returned);
        unpress_result *result = returned;
        show(index, "error_code", result->error_code);
        show(index, "error_message", result->error_message);
        show(index, "output", result->output);
        show(index, "details", result->details);
        for (size_t image = 0; image < result->image_count; image++) {
            show(index, "name", result->images[image].name);
            show(index, "media_type", result->images[image].media_type);
            show(index, "content", result->images[image].content);
        }
        unpress_result_free(result);
    }
    return 0;
}
