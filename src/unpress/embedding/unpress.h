/* unpress: turn any document into Markdown, JSON, HTML, text or chunks.
 * Both functions may be called from any thread, and from several at once. */
#ifndef UNPRESS_H
#define UNPRESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `length` bytes, and then a NUL that is not counted. `data` is NULL where there is nothing. Text is UTF-8. */
typedef struct {
    const char *data;
    size_t length;
} unpress_buffer;

typedef struct {
    unpress_buffer name; /* as the output links to it, within "image_dir" */
    unpress_buffer media_type;
    unpress_buffer content;
} unpress_image;

/* After a failure only the two error fields are set. After a success they are not. */
typedef struct {
    unpress_buffer error_code; /* stable, such as "password_required" */
    unpress_buffer error_message;
    unpress_buffer output;
    unpress_buffer details; /* a JSON object: format, title, metadata, stats and warnings */
    const unpress_image *images;
    size_t image_count;
} unpress_result;

/* Convert a document. `options_json` is a JSON object, or NULL for the defaults. Neither argument is kept.
 * Returns NULL only if memory ran out, or if Python could not start, which is explained on standard error. */
unpress_result *unpress_convert(const void *bytes, size_t length, const char *options_json);

/* Free a result and all that it points to. NULL is allowed. */
void unpress_result_free(unpress_result *result);

#ifdef __cplusplus
}
#endif

#endif
