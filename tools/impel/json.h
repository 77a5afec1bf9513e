// The one part of printing JSON that printf cannot do.
#ifndef TOOL_JSON_H
#define TOOL_JSON_H

// Prints `before` as it is, then `text` as a JSON string, or null for NULL.
void json_string(const char *before, const char *text);

#endif
