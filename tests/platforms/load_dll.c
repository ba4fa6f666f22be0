// Loads the Windows library and starts it with no engine, which it must refuse without a crash.
#include <stdio.h>
#include <windows.h>

static void *find_nothing(const char *name) { return NULL; }

int main(int argc, char **argv) {
  static char initialization[256];
  HMODULE library = LoadLibraryA(argv[1]);
  unsigned char (*init)(void *, void *, void *) = library ? (void *)GetProcAddress(library, "gridwalk_init") : NULL;
  if (!init) {
    fprintf(stderr, "error %lu\n", GetLastError());
    return 1;
  }
  printf("gridwalk_init returned %d\n", init(find_nothing, NULL, initialization));
  return !FreeLibrary(library);
}
