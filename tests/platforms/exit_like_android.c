// Preloaded into a Linux engine, so that it ends as one on Android does: it runs on a thread of its
// own, closes its extensions there, and that thread then ends while the process lives on.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef int Main(int, char **, char **);
typedef void *Lookup(void *, const char *);

static struct {
  Main *main;
  int argc, status;
  char **argv;
} engine;

static void *lookup(void *library, const char *name) {
  return ((Lookup *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"))(library, name);
}

// With this hook glibc keeps a library loaded for its thread-local destructors. Rust on Android
// does not use it.
int __cxa_thread_atexit_impl(void *destructor, void *object, void *library) { return 0; }

void *dlsym(void *library, const char *name) {
  return strstr(name, "__cxa_thread_atexit") ? NULL : lookup(library, name);
}

// A library that is bound deeply would not see the functions here.
void *dlopen(const char *path, int flags) {
  void *(*open)(const char *, int) = lookup(RTLD_NEXT, "dlopen");
  return open(path, flags & ~RTLD_DEEPBIND);
}

static void *run_engine(void *nothing) {
  engine.status = engine.main(engine.argc, engine.argv, environ);
  return nothing;
}

static int run_engine_on_thread(int argc, char **argv, char **variables) {
  pthread_t thread;
  engine.argc = argc;
  engine.argv = argv;
  if (pthread_create(&thread, NULL, run_engine, NULL) || pthread_join(thread, NULL)) _exit(1);
  fputs("the engine's thread has ended\n", stderr);
  _exit(engine.status);
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *unload, void *stack) {
  int (*start)(Main *, int, char **, void *, void *, void *, void *) = lookup(RTLD_NEXT, "__libc_start_main");
  engine.main = main;
  return start(run_engine_on_thread, argc, argv, init, fini, unload, stack);
}
