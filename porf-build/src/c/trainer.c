/* Writes the profile of a program that is built for training, however the program exits. */

#include <stdio.h>
#include <stdlib.h>

extern void* porf_instance;
const char* porf_training_profile(void* instance, size_t* length);

void porf_save_profile(void) {
  const char* path = getenv("PORF_TRAINING");
  size_t length = 0;
  const char* text = path && porf_instance ? porf_training_profile(porf_instance, &length) : NULL;
  FILE* file = text ? fopen(path, "wb") : NULL;
  /* Half a profile would pass for a whole one. */
  if (file && ((fwrite(text, 1, length, file) != length) | (fclose(file) != 0))) remove(path);
}
